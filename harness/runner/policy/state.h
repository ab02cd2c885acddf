/* What the policy knows, shared by policy.c, which decides results, and plans.c, which fills jobs.
 */
#pragma once

#include "policy.h"

/* A case goes through these in order. It passes over those that it does not need. */
enum stage { FIRST_TRY, SETUP_CHECK, SECOND_TRY, CONTROL, SECOND_CONTROL, DONE };

struct case_state {
    const struct case_entry *entry;
    enum stage stage;
    /* The failure that is tried again, or the one that waits for its host control. */
    struct attempt *failure;
    struct earlier_tries earlier;
    struct case_state *next_in_cell; /* in running order */
};

struct job_count {
    unsigned ended, survived; /* attempts, by whether they ended their job */
};

struct cell_state {
    struct case_state *first;         /* all before it are done */
    struct case_state *first_test;    /* all before it are done, or wait for their host control */
    struct job_count tests, controls; /* the accepted ones */
    unsigned vain_retries;            /* second tries that showed no fault of the library */
    unsigned failures; /* a bit for each outcome of its accepted attempts that failed */
    bool is_in_a_job;
    bool has_stalled; /* after an error or wrong data on some rank */
};

/*
 * What a job has been through. A job that the policy did not end, as when a run is interrupted,
 * passes its history on to the next of its slot and group, so that the decisions are those of an
 * unbroken run.
 */
struct job_history {
    const struct group *group;
    unsigned steps, tainting_steps;
    bool runs_controls;
    bool had_wrong_data;      /* which may have damaged other memory too */
    bool had_unmodelled_call; /* after which the library may have switched something off */
    const char *tainted_by;   /* the procedure or clause of the tainting steps; NULL if several */
    const struct cell *passed_last;    /* NULL if nothing has passed since the last tainting step */
    const struct cell *wrong_just_now; /* NULL unless the latest step had wrong data */
};

struct slot {
    struct job_history job;
    const struct case_entry *turn; /* a case that stands for the stage and group of its job */
    struct step *steps;
    size_t step_count; /* 0 while it has no job */
    bool has_advanced;
};

struct policy {
    const struct catalogue *catalogue;
    struct policy_settings settings;
    struct case_state *cases;
    struct cell_state *cells;
    struct slot slots[MAX_JOBS];
    struct job_count *steps_of_groups;
    struct explanations *explanations;
    /* Causes that experiments have shown. They save other cases a second try, never a first. */
    struct words fails_in_fresh_job, fails_on_second_use, hangs;
};

static inline enum step_mode mode_of(enum stage stage)
{
    return stage >= CONTROL ? STEP_CONTROL : stage == SETUP_CHECK ? STEP_SETUP : STEP_TEST;
}

/*
 * Whether the step of a case's stage runs twice in a row. That tells a fault which needs an earlier
 * use of the same procedure from one that was caused by another case, or by chance.
 */
static inline bool runs_twice(const struct case_state *state)
{
    if (state->stage >= CONTROL)
        return state->failure->step.again;
    return state->stage != FIRST_TRY && !*state->earlier.unreliable_prerequisite;
}

/* Negative if the first case runs earlier. Cases of one stage and group are equal. */
int compare_turns(const struct case_entry *a, const struct case_entry *b);
