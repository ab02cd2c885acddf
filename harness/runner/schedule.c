/* Decides what each launch runs, and what its reports and its death mean for the cases. */
#include "doubt.h"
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
    struct job_history history; /* of the running job */
    bool advanced;              /* it has settled something */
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
    if (is_failure(verdict->outcome) && kind_is_gpu(entry->cell->memory) && run->unmodelled.count) {
        /* The library may have switched something off because of that answer. */
        set_message(verdict, formatted("the software GPU does not model %s; then %s on %s",
                                       run->unmodelled.items[0], outcome, verdict->message));
        verdict->outcome = OUTCOME_INCONCLUSIVE;
    } else if (is_failure(verdict->outcome) && *verdict->blocked_by) {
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

static void try_again(struct schedule *schedule, struct case_entry *entry, bool twin,
                      const struct verdict *verdict, struct text *printed)
{
    entry->retried = true;
    entry->flaky |= !twin && !schedule->history.spoilt;
    text_printf(printed, "(%s%s: %s; it is tried again in a fresh job)\n",
                twin ? "its host twin: " : "", outcome_names[verdict->outcome], verdict->message);
    free(folder_keep_log(schedule->run, entry, printed));
}

/* A case whose frames got lost keeps no record, and so runs again. */
static bool on_ended(void *context, uint64_t step, const struct result *reported,
                     struct text *printed)
{
    struct schedule *schedule = context;
    struct case_entry *entry = entry_of(schedule, step);
    struct result result = *reported;
    bool twin = step % 2;
    if (!entry || (twin && schedule->held != entry))
        return true;
    schedule->advanced = true;
    if (is_in_doubt(schedule->run, &schedule->history, entry, twin, &result)) {
        try_again(schedule, entry, twin, &result.verdict, printed);
        return false;
    }
    believe(schedule->run, &schedule->history, entry, twin, &result);

    if (result.verdict.outcome > OUTCOME_SKIPPED && printed->length) {
        char *log = folder_keep_log(schedule->run, entry, printed);
        if (result.verdict.outcome == OUTCOME_CRASH)
            set_message(&result.verdict, formatted("%s; see %s", result.verdict.message, log));
        free(log);
    }
    if (twin) {
        settle_with_twin(schedule, &result);
    } else if (is_failure(result.verdict.outcome) && kind_is_gpu(entry->cell->memory)) {
        schedule->held = entry;
        schedule->held_result = result;
    } else {
        conclude(schedule->run, entry, result);
    }
    return true;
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
    schedule->history = (struct job_history){0};
    schedule->advanced = false;
    struct job job = launch_ranks(&run->launcher, ranks, &arguments);
    words_free(&arguments);
    folder_save_manifest(run, false);

    struct watcher watcher = {schedule, on_begun, on_ended};
    struct job_ending ending = watch_job(run, &job, ranks, &watcher);
    if (ending.in_step && !stop_signal)
        on_ended(schedule, ending.step, &ending.result, &job.printed);

    bool advanced = schedule->advanced || stop_signal;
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
