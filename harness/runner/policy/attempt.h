/* One try at a case, and the result that all the tries at a case come to. */
#pragma once

#include "catalogue.h"
#include "harness/protocol/plan.h"

/* What a job is told to do. */
struct step {
    const struct case_entry *entry;
    enum step_mode mode;
    bool again; /* it repeats the step before */
};

/* What became of a step. */
struct attempt {
    struct step step;
    unsigned job, slot; /* the jobs that run at once have different slots */
    double seconds;
    bool ended_job;
    bool never_started; /* the job reached no step, so this holds for all of its group */
    struct verdict verdict;
    const char *notes; /* members for the record, as JSON; may be NULL */
};

/* What the tries before the deciding one showed. */
struct earlier_tries {
    bool retried; /* the case failed, and ran again in a fresh job */
    bool flaky;   /* and no earlier failure in its first job could explain that */
    char unreliable_prerequisite[48]; /* the first try failed only because this is at fault */
};

/* The values of verdict.reason that the runner gives, and acts on. */
#define ABSENT "absent"
#define BLOCKED "blocked"
#define EXPLAINED "explained"
#define STOPPED_EARLY "stopped-early"

struct result {
    const struct case_entry *entry;
    struct verdict verdict;
    enum outcome failed_as; /* for a failure that became another outcome; else a pass */
    struct earlier_tries earlier;
    const struct case_entry *explained_by;
    bool on_repeat;        /* it passed once in a fresh job, and failed when it ran again there */
    bool stopped_by_flaky; /* it was stopped early by cases that passed on a second try */
    bool ended_job;
    double seconds;
    const char *notes;
};

/* `control` is NULL if the case needed none. */
struct result result_of(const struct attempt *attempt, const struct attempt *control);
struct result result_without_control(const struct attempt *attempt);
struct result result_skipped(const struct case_entry *entry, const char *reason, const char *why);
