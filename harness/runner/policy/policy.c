/*
 * The retry and skip policy, with explanations.c; docs/architecture.md has it in words.
 */
#include "explanations.h"
#include "state.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define ENDED_JOBS_PER_CELL 3
/* A case that ends in an error keeps its buffers and communicator, so a job takes only so many. */
#define MAX_TAINTING_STEPS 500

static struct cell_state *cell_of(const struct policy *policy, const struct case_state *state)
{
    return &policy->cells[state->entry->cell->index];
}

/* --- Which failures need a retry --- */

static const char *memory_of(const struct step *step)
{
    return step->mode == STEP_CONTROL ? "system" : step->entry->cell->memory;
}

/* What sets a step apart from the plainest of its kind, whatever its procedure. */
static const char *values_of(const struct step *step)
{
    static struct text key;
    const struct case_entry *entry = step->entry;
    text_truncate(&key, 0);
    text_printf(&key, "%s %s %s", memory_of(step), entry->cell->clause,
                *entry->features ? entry->features : entry->variant);
    return text_string(&key);
}

static bool is_known_to_hang(const struct policy *policy, const struct step *step)
{
    return policy->cells[step->entry->cell->index].failures & 1U << OUTCOME_HANG ||
           (policy->hangs.count && words_have(&policy->hangs, values_of(step)));
}

bool policy_foresees_hang(const struct policy *policy, const struct step *step)
{
    return !policy->settings.skip_nothing && !step->entry->is_named &&
           is_known_to_hang(policy, step);
}

bool policy_foresees_stall(const struct policy *policy, const struct step *step)
{
    return !policy->settings.skip_nothing && policy->cells[step->entry->cell->index].has_stalled;
}

/* A signal in a function is a cause in itself. Any other failure is one only with its values. */
static bool names_its_place(const struct verdict *verdict)
{
    /* An abort is how malloc reports damage, whoever did it. */
    return verdict->outcome == OUTCOME_CRASH && verdict->cause.signal &&
           verdict->cause.signal != SIGABRT;
}

static const char *cause_of(const struct attempt *attempt)
{
    static struct text key;
    const struct verdict *verdict = &attempt->verdict;
    text_truncate(&key, 0);
    text_printf(&key, "%d %d %d %s %s %s %s", verdict->outcome, (int)verdict->cause.signal,
                (int)verdict->cause.error_class, verdict->cause.function, verdict->cause.library,
                verdict->blocked_by,
                names_its_place(verdict) || *verdict->blocked_by ? memory_of(&attempt->step)
                                                                 : values_of(&attempt->step));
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
        return !is_known_to_hang(policy, &attempt->step);
    if (!is_failure(verdict->outcome) || job->steps == 0)
        return false;
    if (on_gpu && job->had_unmodelled_call && !*verdict->unmodelled)
        return true;

    bool is_known = words_have(&policy->fails_in_fresh_job, cause_of(attempt));
    if (verdict->outcome == OUTCOME_CRASH)
        return !is_known || !names_its_place(verdict) || job->had_wrong_data;
    if (*verdict->blocked_by)
        return !is_known;
    /* A feature that has failed so elsewhere, while this procedure still works without it. */
    if (is_known && state->entry->tier > TIER_EVERYDAY && job->passed_last == state->entry->cell)
        return false;
    if (on_gpu && verdict->outcome == OUTCOME_HOST_ACCESS)
        return false;
    /* A procedure can harm its own later calls too, which then fail in a new way. */
    if (!is_confirmed)
        return job->tainting_steps;
    return !on_gpu && is_tainted_by_another(job, state->entry->cell);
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
        if (state != blocked && state->stage == FIRST_TRY &&
            compare_turns(state->entry, entry) == 0 &&
            strcmp(state->entry->prerequisite, entry->prerequisite) == 0)
            finish(policy, state, result_of(&foreseen, NULL));
}

static void block_group(struct policy *policy, const struct attempt *attempt)
{
    for (struct case_state *state = policy->cases; state < policy->cases + policy->catalogue->count;
         state++) {
        if (state->entry->group != attempt->step.entry->group)
            continue;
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
    cell->has_stalled |= attempt->ended_job && (attempt->verdict.outcome == OUTCOME_ERROR ||
                                                attempt->verdict.outcome == OUTCOME_WRONG_DATA);
    if (failed && job->steps == 0)
        words_add_once(&policy->fails_in_fresh_job, cause_of(attempt));
    if (attempt->verdict.outcome == OUTCOME_HANG && state->stage == SECOND_TRY &&
        state->failure->verdict.outcome == OUTCOME_HANG)
        words_add_once(&policy->hangs, values_of(&attempt->step));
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
    /* A crash right after another cell has written where it should not is no mark on this one. */
    bool is_victim = attempt->verdict.outcome == OUTCOME_CRASH && job->wrong_just_now &&
                     job->wrong_just_now != state->entry->cell;
    state->earlier = (struct earlier_tries){.retried = !is_victim, .flaky = !job->tainting_steps};
    state->stage = *attempt->verdict.blocked_by ? SETUP_CHECK : SECOND_TRY;
    if (words_have(&policy->fails_on_second_use, cause_of(attempt)))
        excuse(state);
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
    if (attempt->verdict.outcome == OUTCOME_PASS || attempt->verdict.taints_job)
        job->passed_last = attempt->verdict.taints_job ? NULL : cell;
    job->wrong_just_now = attempt->verdict.outcome == OUTCOME_WRONG_DATA ? cell : NULL;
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
    accept(policy, state, job, attempt);
    return !stop_early(policy, state) && !policy->settings.isolate;
}

static void begin_step(struct job_history *job, const struct step *step)
{
    bool is_control = step->mode == STEP_CONTROL;
    if (job->group != step->entry->group || (is_control && !job->runs_controls))
        *job = (struct job_history){step->entry->group};
    /* What a host control has damaged must not pass for a fault on GPU memory. */
    if (job->runs_controls && !is_control)
        job->tainted_by = NULL;
    job->runs_controls = is_control;
}

bool policy_take(struct policy *policy, const struct attempt *attempt)
{
    const struct case_entry *entry = attempt->step.entry;
    struct case_state *state = &policy->cases[entry - policy->catalogue->entries];
    struct slot *slot = &policy->slots[attempt->slot];
    struct job_history *job = &slot->job;
    if (attempt->never_started) {
        block_group(policy, attempt);
        return false;
    }
    begin_step(job, &attempt->step);

    /* A step decides nothing if its case has been decided since the job was planned. */
    bool is_due = state->stage != DONE && attempt->step.mode == mode_of(state->stage);
    bool goes_on = true;
    if (is_due && !awaits_repeat(state, attempt)) {
        slot->has_advanced = slot->step_count > 0;
        goes_on = advance(policy, state, job, attempt);
    }
    add_to_history(job, attempt);
    goes_on &= !attempt->ended_job && !attempt->verdict.leaves_job &&
               job->tainting_steps < MAX_TAINTING_STEPS;
    if (!goes_on)
        *job = (struct job_history){0};
    policy->steps_of_groups[entry->group->index].ended += !goes_on;
    policy->steps_of_groups[entry->group->index].survived += goes_on;
    return goes_on;
}

static int in_running_order(const void *left, const void *right)
{
    const struct case_entry *a = (*(struct case_state *const *)left)->entry;
    const struct case_entry *b = (*(struct case_state *const *)right)->entry;
    int order = compare_turns(a, b);
    return order ? order : (a > b) - (a < b);
}

static void link_cells(struct policy *policy)
{
    size_t count = policy->catalogue->count;
    struct case_state **sorted = must_allocate(count * sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        policy->cases[i].entry = &policy->catalogue->entries[i];
        sorted[i] = &policy->cases[i];
    }
    qsort(sorted, count, sizeof(void *), in_running_order);
    for (size_t i = count; i-- > 0;) {
        struct cell_state *cell = cell_of(policy, sorted[i]);
        sorted[i]->next_in_cell = cell->first;
        cell->first = cell->first_test = sorted[i];
    }
    free(sorted);
}

struct policy *policy_create(const struct catalogue *catalogue, struct policy_settings settings)
{
    struct policy *policy = must_allocate(sizeof *policy);
    policy->catalogue = catalogue;
    policy->settings = settings;
    policy->cases = must_allocate(catalogue->count * sizeof *policy->cases);
    policy->cells = must_allocate(catalogue->cell_count * sizeof *policy->cells);
    policy->steps_of_groups =
        must_allocate(catalogue->group_count * sizeof *policy->steps_of_groups);
    policy->explanations = explanations_create(catalogue, skip_explained, policy);
    link_cells(policy);
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct case_entry *entry = &catalogue->entries[i];
        if (entry->why_absent)
            finish(policy, &policy->cases[i], result_skipped(entry, ABSENT, entry->why_absent));
    }
    return policy;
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
    words_free(&policy->hangs);
    explanations_free(policy->explanations);
    free(policy->cases);
    free(policy->cells);
    free(policy->steps_of_groups);
    free(policy);
}
