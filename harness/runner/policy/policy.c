/*
 * The retry and skip policy, with explanations.c; docs/architecture.md has it in words.
 *
 *   FIRST_TRY ──► SETUP_CHECK ──► SECOND_TRY ──► CONTROL ──► SECOND_CONTROL ──► DONE
 *
 * A case passes over the stages that it does not need, and most go straight to DONE.
 */
#include "policy.h"

#include "explanations.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define ENDED_JOBS_PER_CELL 3
/* A case that ends in an error keeps its buffers and communicator, so a job takes only so many. */
#define MAX_TAINTING_STEPS 500
/* Far more than a launch is worth, and it bounds the work of planning after each crash. */
#define MAX_STEPS_PER_JOB 50000

enum stage { FIRST_TRY, SETUP_CHECK, SECOND_TRY, CONTROL, SECOND_CONTROL, DONE };

struct case_state {
    const struct case_entry *entry;
    enum stage stage;
    /* The failure that is tried again, or the one that waits for its host control. */
    struct attempt *failure;
    struct earlier_tries earlier;
    struct case_state *next_in_cell, *next_in_group;
};

struct job_count {
    unsigned ended, survived; /* accepted attempts, by whether they ended their job */
};

struct cell_state {
    struct case_state *first;
    struct job_count tests, controls;
    unsigned vain_retries; /* second tries that showed no fault of the library */
    unsigned failures;     /* a bit for each outcome of its accepted attempts that failed */
};

/*
 * What a group's current job has been through. The zero value is a fresh job. A job that the
 * policy did not end, as when a run is interrupted, passes its history on to the next, so that the
 * decisions are those of an unbroken run.
 */
struct job_history {
    unsigned steps, tainting_steps;
    bool runs_controls;
    bool had_wrong_data;      /* which may have damaged other memory too */
    bool had_unmodelled_call; /* after which the library may have switched something off */
    const char *tainted_by;   /* the procedure or clause of the tainting steps; NULL if several */
};

struct group_state {
    struct case_state *first; /* all before it are done */
    struct job_history job;
};

struct policy {
    const struct catalogue *catalogue;
    struct policy_settings settings;
    struct case_state *cases;
    struct cell_state *cells;
    struct group_state *groups;
    struct explanations *explanations;
    /* Causes that experiments have shown. They save other cases a second try, never a first. */
    struct words fails_in_fresh_job, fails_on_second_use;
    struct step steps[MAX_STEPS_PER_JOB + 1];
    size_t progress;
    const struct group *running;
    bool has_skipped; /* a case of that group, so the job's plan is out of date */
};

static struct cell_state *cell_of(const struct policy *policy, const struct case_state *state)
{
    return &policy->cells[state->entry->cell->index];
}

/* --- Which failures need a retry --- */

static const char *cause_of(const struct attempt *attempt)
{
    static struct text key;
    const struct verdict *verdict = &attempt->verdict;
    text_truncate(&key, 0);
    text_printf(&key, "%d %d %d %s %s %s %s", verdict->outcome, (int)verdict->cause.signal,
                (int)verdict->cause.error_class, verdict->cause.function, verdict->cause.library,
                verdict->blocked_by,
                attempt->step.mode == STEP_CONTROL ? "system" : attempt->step.entry->cell->memory);
    return text_string(&key);
}

static bool is_tainted_by_another(const struct job_history *job, const struct cell *cell)
{
    return job->tainting_steps &&
           (!job->tainted_by || strcmp(job->tainted_by, subject_of(cell)) != 0);
}

/* Whether a failure may be a stalled machine, or the late effect of an earlier step of its job. */
static bool needs_retry(const struct policy *policy, const struct case_state *state,
                        const struct job_history *job, const struct attempt *attempt)
{
    const struct verdict *verdict = &attempt->verdict;
    const struct cell_state *cell = cell_of(policy, state);
    bool on_gpu = state->entry->cell->vendor && attempt->step.mode != STEP_CONTROL;
    bool is_confirmed = cell->failures & 1U << verdict->outcome;
    if (verdict->outcome == OUTCOME_HANG)
        return !is_confirmed;
    if (!is_failure(verdict->outcome) || job->steps == 0)
        return false;
    if (on_gpu && job->had_unmodelled_call && !*verdict->unmodelled)
        return true;

    bool is_known = words_have(&policy->fails_in_fresh_job, cause_of(attempt));
    if (verdict->outcome == OUTCOME_CRASH) {
        /* An abort is how malloc reports damage, whoever did it. */
        bool names_its_place = verdict->cause.signal && verdict->cause.signal != SIGABRT;
        return !is_known || !names_its_place || job->had_wrong_data;
    }
    if (*verdict->blocked_by)
        return !is_known;
    if (on_gpu && (verdict->outcome == OUTCOME_HOST_ACCESS || is_confirmed))
        return false;
    return is_tainted_by_another(job, state->entry->cell);
}

/* --- Results, and the cases that they leave out --- */

static void keep_failure(struct case_state *state, const struct attempt *attempt)
{
    struct attempt *copy = NULL;
    if (attempt) {
        size_t notes_size = attempt->notes ? strlen(attempt->notes) + 1 : 0;
        copy = must_allocate(sizeof *copy + notes_size);
        *copy = *attempt;
        copy->notes = notes_size ? memcpy(copy + 1, attempt->notes, notes_size) : NULL;
    }
    free(state->failure);
    state->failure = copy;
}

static void finish(struct policy *policy, struct case_state *state, struct result result)
{
    result.entry = state->entry;
    result.earlier = state->earlier;
    result.earlier.flaky &= result.verdict.outcome <= OUTCOME_OBSERVED && !result.failed_as;
    policy->settings.record(policy->settings.context, &result);
    keep_failure(state, NULL);
    state->stage = DONE;
}

static bool skip_explained(void *context, const struct case_entry *entry,
                           const struct case_entry *explained_by)
{
    struct policy *policy = context;
    struct case_state *state = &policy->cases[entry - policy->catalogue->entries];
    if (state->stage != FIRST_TRY)
        return false;
    struct result result = result_skipped(entry, EXPLAINED, "a simpler case has failed");
    result.explained_by = explained_by;
    finish(policy, state, result);
    policy->has_skipped |= policy->running == entry->group;
    return true;
}

/* A status rests on the everyday and feature cases, so those are never given up on. */
static bool may_be_given_up(const struct case_entry *entry)
{
    return !entry->is_named && !entry->leads &&
           (entry->tier == TIER_NONE || entry->tier == TIER_COMBINATION);
}

/* For what may well go wrong a few times in a cell that is otherwise sound. */
static unsigned wide_limit(struct job_count count)
{
    return 8 + count.survived / 8;
}

/* Gives up on the rest of a cell that has cost too many jobs. Returns whether any was left. */
static bool stop_early(struct policy *policy, const struct case_state *latest)
{
    const struct cell_state *cell = cell_of(policy, latest);
    /* Where each case answers a question of its own, a few that crash must not blank the rest. */
    unsigned limit =
        latest->entry->outlasts_crashes ? wide_limit(cell->tests) : ENDED_JOBS_PER_CELL;
    bool by_failures = cell->tests.ended >= limit;
    bool stop_tests = by_failures || cell->vain_retries >= wide_limit(cell->tests);
    bool stop_controls = cell->controls.ended >= wide_limit(cell->controls);
    if (policy->settings.skip_nothing || !(stop_tests || stop_controls))
        return false;

    char *why = formatted("%u cases of this cell had each ended a job",
                          cell->tests.ended + cell->vain_retries);
    bool stopped = false;
    for (struct case_state *state = cell->first; state; state = state->next_in_cell) {
        if (state->stage == FIRST_TRY && stop_tests && may_be_given_up(state->entry)) {
            struct result result = result_skipped(state->entry, STOPPED_EARLY, why);
            result.stopped_by_flaky = !by_failures;
            finish(policy, state, result);
            stopped |= state->entry->group == latest->entry->group;
        } else if (state->stage == CONTROL && stop_controls) {
            finish(policy, state, result_without_control(state->failure));
            stopped |= state != latest;
        }
    }
    free(why);
    return stopped;
}

/* A prerequisite that has ended a job would end one for each case of the cell that shares it. */
static void block_the_like(struct policy *policy, const struct case_state *blocked,
                           const struct attempt *attempt)
{
    const struct case_entry *entry = blocked->entry;
    if (!attempt->ended_job || !*entry->prerequisite ||
        strcmp(entry->prerequisite, attempt->verdict.blocked_by) != 0)
        return;
    struct attempt foreseen = {.step = {entry, STEP_TEST}, .verdict = attempt->verdict};
    for (struct case_state *state = cell_of(policy, blocked)->first; state;
         state = state->next_in_cell)
        if (state != blocked && state->stage == FIRST_TRY && state->entry->group == entry->group &&
            strcmp(state->entry->prerequisite, entry->prerequisite) == 0)
            finish(policy, state, result_of(&foreseen, NULL));
}

static void block_group(struct policy *policy, struct group_state *group,
                        const struct attempt *attempt)
{
    for (struct case_state *state = group->first; state; state = state->next_in_group) {
        if (state->stage < CONTROL)
            finish(policy, state, result_of(attempt, NULL));
        else if (state->stage < DONE)
            finish(policy, state, result_without_control(state->failure));
    }
}

/* Takes an attempt as the truth about its case, or about its host control. */
static void accept(struct policy *policy, struct case_state *state, const struct job_history *job,
                   const struct attempt *attempt)
{
    struct cell_state *cell = cell_of(policy, state);
    bool failed = is_failure(attempt->verdict.outcome);
    struct job_count *count = state->stage >= CONTROL ? &cell->controls : &cell->tests;
    bool is_limited = state->stage >= CONTROL || may_be_given_up(state->entry);
    count->ended += attempt->ended_job && is_limited;
    count->survived += !attempt->ended_job;
    cell->failures |= (unsigned)failed << attempt->verdict.outcome;
    if (failed && job->steps == 0)
        words_add_once(&policy->fails_in_fresh_job, cause_of(attempt));
    if (state->stage >= CONTROL) {
        finish(policy, state, result_of(state->failure, attempt));
        return;
    }

    cell->vain_retries +=
        is_limited &&
        (failed ? state->earlier.retried && *attempt->verdict.unmodelled : state->earlier.flaky);
    block_the_like(policy, state, attempt);
    /* These two do not blame the procedure, so they need no host control. */
    bool is_excused = *attempt->verdict.blocked_by || *attempt->verdict.unmodelled;
    if (failed && state->entry->cell->vendor && !is_excused) {
        keep_failure(state, attempt);
        state->stage = CONTROL;
    } else {
        finish(policy, state, result_of(attempt, NULL));
    }
    if (!policy->settings.skip_nothing)
        explanations_take(policy->explanations, attempt);
}

/* --- Second tries --- */

static void excuse(struct case_state *state)
{
    state->earlier = (struct earlier_tries){0};
    COPY_STRING(state->earlier.unreliable_prerequisite, state->failure->verdict.blocked_by);
    state->stage = SECOND_TRY;
}

static void retry(struct policy *policy, struct case_state *state, const struct job_history *job,
                  const struct attempt *attempt)
{
    if (state->stage == CONTROL) {
        state->stage = SECOND_CONTROL;
        return;
    }
    keep_failure(state, attempt);
    state->earlier = (struct earlier_tries){.retried = true, .flaky = !job->tainting_steps};
    state->stage = *attempt->verdict.blocked_by ? SETUP_CHECK : SECOND_TRY;
    if (words_have(&policy->fails_on_second_use, cause_of(attempt)))
        excuse(state);
}

/*
 * Whether the step of a case's stage runs twice in a row. That tells a fault which needs an earlier
 * use of the same procedure from one that was caused by another case, or by chance.
 */
static bool runs_twice(const struct case_state *state)
{
    if (state->stage >= CONTROL)
        return state->failure->step.again;
    return state->stage != FIRST_TRY && !*state->earlier.unreliable_prerequisite;
}

/* The case failed in a prerequisite, which has now run without the procedure under test. */
static void conclude_setup_check(struct policy *policy, struct case_state *state,
                                 const struct attempt *attempt)
{
    state->stage = SECOND_TRY;
    if (is_failure(attempt->verdict.outcome) &&
        strcmp(attempt->verdict.blocked_by, state->failure->verdict.blocked_by) == 0) {
        words_add_once(&policy->fails_on_second_use, cause_of(attempt));
        excuse(state);
    }
}

/* --- Attempts --- */

static enum step_mode mode_of(enum stage stage)
{
    return stage >= CONTROL ? STEP_CONTROL : stage == SETUP_CHECK ? STEP_SETUP : STEP_TEST;
}

static bool awaits_repeat(const struct case_state *state, const struct attempt *attempt)
{
    const struct verdict *verdict = &attempt->verdict;
    bool went_well = state->stage == SETUP_CHECK ? strcmp(verdict->reason, SETUP_ONLY) == 0
                                                 : verdict->outcome <= OUTCOME_OBSERVED;
    return runs_twice(state) && !attempt->step.again && went_well && !verdict->leaves_job;
}

static void add_to_history(struct job_history *job, const struct attempt *attempt)
{
    const struct cell *cell = attempt->step.entry->cell;
    job->steps++;
    job->had_wrong_data |= attempt->verdict.outcome == OUTCOME_WRONG_DATA;
    job->had_unmodelled_call |= *attempt->verdict.unmodelled != '\0';
    if (attempt->verdict.taints_job) {
        job->tainted_by = is_tainted_by_another(job, cell) ? NULL : subject_of(cell);
        job->tainting_steps++;
    }
}

/* Moves a case on by one stage. Returns whether the job may go on. */
static bool advance(struct policy *policy, struct case_state *state, const struct job_history *job,
                    const struct attempt *attempt)
{
    if (state->stage == SETUP_CHECK &&
        (attempt->step.again || !is_failure(attempt->verdict.outcome))) {
        conclude_setup_check(policy, state, attempt);
        return false;
    }
    if ((state->stage == FIRST_TRY || state->stage == CONTROL) &&
        needs_retry(policy, state, job, attempt)) {
        retry(policy, state, job, attempt);
        return false;
    }
    policy->running = state->entry->group;
    policy->has_skipped = false;
    accept(policy, state, job, attempt);
    return !stop_early(policy, state) && !policy->has_skipped && !policy->settings.isolate;
}

bool policy_take(struct policy *policy, const struct attempt *attempt)
{
    const struct case_entry *entry = attempt->step.entry;
    struct case_state *state = &policy->cases[entry - policy->catalogue->entries];
    struct group_state *group = &policy->groups[entry->group->index];
    struct job_history *job = &group->job;
    if (attempt->never_started) {
        block_group(policy, group, attempt);
        return false;
    }
    if (job->runs_controls != (attempt->step.mode == STEP_CONTROL))
        *job = (struct job_history){.runs_controls = !job->runs_controls};

    /* A repeat decides nothing if the step before it has decided already. */
    bool is_due = state->stage != DONE && attempt->step.mode == mode_of(state->stage);
    bool goes_on = true;
    if (is_due && !awaits_repeat(state, attempt)) {
        policy->progress++;
        goes_on = advance(policy, state, job, attempt);
    }
    add_to_history(job, attempt);
    goes_on &= !attempt->ended_job && !attempt->verdict.leaves_job &&
               job->tainting_steps < MAX_TAINTING_STEPS;
    if (!goes_on)
        *job = (struct job_history){0};
    return goes_on;
}

/* --- Plans --- */

static size_t add_steps(struct policy *policy, size_t count, const struct case_state *state)
{
    for (int again = 0; again <= runs_twice(state); again++)
        policy->steps[count++] = (struct step){state->entry, mode_of(state->stage), again};
    return count;
}

/* A second try goes first in its job. The host controls share jobs of their own, after the cases.
 */
size_t policy_plan(struct policy *policy, const struct group *group, const struct step **steps)
{
    struct case_state **first = &policy->groups[group->index].first;
    while (*first && (*first)->stage == DONE)
        *first = (*first)->next_in_group;
    const struct case_state *earliest[DONE + 1] = {0};
    for (const struct case_state *state = *first; state; state = state->next_in_group)
        if (!earliest[state->stage])
            earliest[state->stage] = state;

    const struct case_state *second =
        earliest[SETUP_CHECK] ? earliest[SETUP_CHECK] : earliest[SECOND_TRY];
    enum stage stage = second || earliest[FIRST_TRY] ? FIRST_TRY : CONTROL;
    if (stage == CONTROL)
        second = earliest[SECOND_CONTROL];
    size_t count = second ? add_steps(policy, 0, second) : 0;
    for (const struct case_state *state = earliest[stage];
         state && count < (policy->settings.isolate ? 1 : MAX_STEPS_PER_JOB);
         state = state->next_in_group)
        if (state->stage == stage)
            count = add_steps(policy, count, state);
    *steps = policy->steps;
    return count;
}

struct policy *policy_create(const struct catalogue *catalogue, struct policy_settings settings)
{
    struct policy *policy = must_allocate(sizeof *policy);
    policy->catalogue = catalogue;
    policy->settings = settings;
    policy->cases = must_allocate(catalogue->count * sizeof *policy->cases);
    policy->cells = must_allocate(catalogue->cell_count * sizeof *policy->cells);
    policy->groups = must_allocate(catalogue->group_count * sizeof *policy->groups);
    policy->explanations = explanations_create(catalogue, skip_explained, policy);
    for (size_t i = catalogue->count; i-- > 0;) {
        const struct case_entry *entry = &catalogue->entries[i];
        struct cell_state *cell = &policy->cells[entry->cell->index];
        struct group_state *group = &policy->groups[entry->group->index];
        policy->cases[i] =
            (struct case_state){entry, .next_in_cell = cell->first, .next_in_group = group->first};
        cell->first = group->first = &policy->cases[i];
    }
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct case_entry *entry = &catalogue->entries[i];
        if (entry->why_absent)
            finish(policy, &policy->cases[i], result_skipped(entry, ABSENT, entry->why_absent));
    }
    return policy;
}

size_t policy_progress(const struct policy *policy)
{
    return policy->progress;
}

struct words policy_follow_ups(const struct policy *policy)
{
    return explanations_follow_ups(policy->explanations);
}

void policy_free(struct policy *policy)
{
    for (size_t i = 0; i < policy->catalogue->count; i++)
        free(policy->cases[i].failure);
    words_free(&policy->fails_in_fresh_job);
    words_free(&policy->fails_on_second_use);
    explanations_free(policy->explanations);
    free(policy->cases);
    free(policy->cells);
    free(policy->groups);
    free(policy);
}
