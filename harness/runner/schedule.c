/* Decides what each launch runs, and what its reports and its death mean for the cases. */
#include "harness/common/plan.h"
#include "kinds/grammar.h"
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENDED_JOBS_PER_CELL 3
/* Far more than a launch is worth, and it bounds the work of planning after each crash. */
#define MAX_CASES_PER_LAUNCH 50000

/* The cases of one launch group. */
struct schedule {
    struct run *run;
    const struct group *group;
    struct case_entry **entries; /* by position; NULL where not selected */
    uint32_t first_unrecorded;
    /* A failure on GPU memory, held until its host twin has run. */
    struct case_entry *held;
    struct result held_result;
};

struct words plan_arguments(const struct run *run, const struct group *group, char *plan,
                            char *const *rank_settings)
{
    struct words arguments = worker_arguments(&run->launcher, "run", group->ranks, rank_settings);
    words_take(&arguments, formatted("group=%s", group->name));
    words_take(&arguments, formatted("plan=%s", plan));
    words_take(&arguments, formatted("io-dir=%s", run->io_dir));
    free(plan);
    return arguments;
}

static void set_message(struct verdict *verdict, char *message)
{
    COPY_STRING(verdict->message, message);
    free(message);
}

static void skip(struct run *run, struct case_entry *entry, const char *reason, char *message)
{
    struct result result = {.verdict.outcome = OUTCOME_SKIPPED};
    COPY_STRING(result.verdict.skip_reason, reason);
    set_message(&result.verdict, message);
    record_result(run, entry, &result);
}

/* Records a result, once it is known that any failure in it is evidence. */
static void conclude(struct run *run, struct case_entry *entry, struct result result)
{
    struct verdict *verdict = &result.verdict;
    const char *outcome = outcome_names[verdict->outcome];
    if (is_failure(verdict->outcome) && *verdict->blocked_by) {
        set_message(verdict, formatted("%s failed first (%s): %s", verdict->blocked_by, outcome,
                                       verdict->message));
        COPY_STRING(verdict->skip_reason, "blocked");
        verdict->outcome = OUTCOME_SKIPPED;
    } else if (is_failure(verdict->outcome) && *entry->reading_if_failed) {
        set_message(verdict, formatted("%s: %s", outcome, verdict->message));
        COPY_STRING(verdict->reading, entry->reading_if_failed);
        verdict->outcome = OUTCOME_OBSERVED;
    }
    record_result(run, entry, &result);
    run->tally.launched++;
    progress_note(run, entry, verdict);
}

static void settle_with_twin(struct schedule *schedule, const struct result *twin)
{
    struct result result = schedule->held_result;
    result.ended_job |= twin->ended_job;
    if (twin->verdict.outcome > OUTCOME_OBSERVED) {
        set_message(&result.verdict,
                    formatted("the same case on host memory gave %s (%.250s), so this says nothing "
                              "about GPU memory: %s (%.250s)",
                              outcome_names[twin->verdict.outcome], twin->verdict.message,
                              outcome_names[result.verdict.outcome], result.verdict.message));
        result.verdict.outcome = OUTCOME_INCONCLUSIVE;
    }
    conclude(schedule->run, schedule->held, result);
    schedule->held = NULL;
}

static struct case_entry *entry_of(const struct schedule *schedule, uint64_t step)
{
    struct case_entry *entry =
        step / 2 < schedule->group->size ? schedule->entries[step / 2] : NULL;
    return entry && !entry->recorded ? entry : NULL;
}

static double on_begun(void *context, uint64_t step)
{
    const struct schedule *schedule = context;
    const struct case_entry *entry = entry_of(schedule, step);
    return schedule->run->options.timeout * (entry ? entry->time_factor : 1);
}

/* A case whose frames got lost keeps no record, and so runs again. */
static void on_ended(void *context, uint64_t step, const struct result *reported,
                     const struct text *printed)
{
    struct schedule *schedule = context;
    struct case_entry *entry = entry_of(schedule, step);
    struct result result = *reported;
    if (!entry)
        return;
    if (result.verdict.outcome > OUTCOME_SKIPPED && printed->length) {
        char *log = folder_keep_log(schedule->run, entry, printed);
        if (result.verdict.outcome == OUTCOME_CRASH)
            set_message(&result.verdict, formatted("%s; see %s", result.verdict.message, log));
        free(log);
    }
    if (step % 2) {
        if (schedule->held == entry)
            settle_with_twin(schedule, &result);
    } else if (is_failure(result.verdict.outcome) && kind_is_gpu(entry->cell->memory)) {
        schedule->held = entry;
        schedule->held_result = result;
    } else {
        conclude(schedule->run, entry, result);
    }
}

/* A failure's message without its rank. */
static const char *signature_of(const struct job_ending *ending)
{
    const char *message = ending->result.verdict.message;
    return message + strcspn(message, ":");
}

/*
 * A hang may be a stalled machine, and a crash or a failure on host memory the late effect of an
 * earlier case. Such a case goes first in the next job, and is believed if it fails there too.
 * A failure that has been confirmed so before is believed at once, unless the job had wrong data.
 * So is a hang in a cell that has had one.
 */
static bool deserves_another_try(const struct run *run, const struct case_entry *entry,
                                 const struct job_ending *ending)
{
    enum outcome outcome = ending->result.verdict.outcome;
    bool on_host = ending->step % 2 || !kind_is_gpu(entry->cell->memory);
    if (outcome == OUTCOME_HANG)
        return !entry->cell->has_hung && (!entry->retried || ending->steps_begun > 1);
    if (ending->steps_begun == 1)
        return false;
    bool familiar = *signature_of(ending) && words_have(&run->confirmed, signature_of(ending));
    return (!familiar || ending->had_wrong_data) &&
           (outcome == OUTCOME_CRASH || (on_host && is_failure(outcome)));
}

static bool has_stopped_early(const struct schedule *schedule, const struct case_entry *entry)
{
    const struct run *run = schedule->run;
    bool held_one =
        schedule->held && schedule->held->cell == entry->cell && schedule->held_result.ended_job;
    return entry->cell->ended_jobs + held_one >= ENDED_JOBS_PER_CELL && !run->options.isolate &&
           run->options.profile != PROFILE_FULL && !*entry->reading_if_failed;
}

/* The next launch's plan, or NULL when the group is done. It starts with any held case. */
static char *next_plan(struct schedule *schedule)
{
    struct run *run = schedule->run;
    struct plan_writer plan = {0};
    size_t planned = 0;
    size_t limit = run->options.isolate ? 1 : MAX_CASES_PER_LAUNCH;
    for (uint32_t at = schedule->first_unrecorded; at < schedule->group->size && planned < limit;
         at++) {
        struct case_entry *entry = entry_of(schedule, step_number(at, false));
        if (entry && planned == 0 && entry != schedule->held)
            schedule->held = NULL;
        if (entry && entry != schedule->held && has_stopped_early(schedule, entry)) {
            skip(run, entry, "stopped-early",
                 formatted("%d cases of this cell had each ended a job", ENDED_JOBS_PER_CELL));
            run->tally.to_launch--;
        } else if (entry) {
            if (!plan_add(&plan, at))
                break;
            if (planned++ == 0)
                schedule->first_unrecorded = at;
        }
    }
    return planned ? plan_finish(&plan) : NULL;
}

/* Returns whether the launch got anywhere. */
static bool launch_plan(struct schedule *schedule, char *plan, bool last_chance)
{
    struct run *run = schedule->run;
    int ranks = schedule->group->ranks;
    struct words arguments = plan_arguments(run, schedule->group, plan, NULL);
    if (schedule->held)
        words_add(&arguments, "twin-first");
    size_t recorded_before = run->tally.recorded;
    struct job job = launch_ranks(&run->launcher, ranks, &arguments);
    words_free(&arguments);
    folder_save_manifest(run, false);

    struct watcher watcher = {schedule, on_begun, on_ended};
    struct job_ending ending = watch_job(run, &job, ranks, &watcher);
    struct case_entry *entry =
        ending.in_step && !stop_signal ? entry_of(schedule, ending.step) : NULL;
    if (entry && deserves_another_try(run, entry, &ending)) {
        entry->retried = true;
        text_printf(&job.printed, "(%s: %s; it is tried again in a fresh job)\n",
                    outcome_names[ending.result.verdict.outcome], ending.result.verdict.message);
        free(folder_keep_log(run, entry, &job.printed));
    } else if (entry) {
        entry->cell->has_hung |= ending.result.verdict.outcome == OUTCOME_HANG;
        if (ending.steps_begun == 1)
            words_add_once(&run->confirmed, signature_of(&ending));
        on_ended(schedule, ending.step, &ending.result, &job.printed);
    } else {
        schedule->held = NULL; /* its twin asked for a fresh job, so the case is in doubt too */
    }

    bool advanced = entry || run->tally.recorded > recorded_before || stop_signal;
    if (!advanced && (last_chance || ending.timed_out)) {
        progress_clear();
        exit_for_failed_launches(&run->launcher, &job, ranks, ending.status, ending.timed_out);
    }
    text_free(&job.printed);
    return advanced;
}

static void run_group(struct run *run, const struct group *group)
{
    struct schedule schedule = {.run = run, .group = group};
    schedule.entries = must_allocate(group->size * sizeof(void *));
    for (size_t i = 0; i < run->catalogue.count; i++)
        if (run->catalogue.entries[i].group == group)
            schedule.entries[run->catalogue.entries[i].position] = &run->catalogue.entries[i];

    int failures = 0;
    for (char *plan; !stop_signal && (plan = next_plan(&schedule));)
        failures = launch_plan(&schedule, plan, failures + 1 == LAUNCH_ATTEMPTS) ? 0 : failures + 1;
    free(schedule.entries);
}

void run_remaining_cases(struct run *run)
{
    for (size_t i = 0; i < run->catalogue.count; i++) {
        struct case_entry *entry = &run->catalogue.entries[i];
        if (!entry->recorded && entry->absent)
            skip(run, entry, "absent", formatted("the library has no %s", entry->cell->procedure));
    }
    run->tally.to_launch = run->catalogue.count - run->tally.recorded;
    for (size_t i = 0; i < run->catalogue.group_count; i++)
        run_group(run, run->catalogue.groups[i]);
    progress_clear();
}
