/* Decides what each launch runs, and what its reports and its death mean for the cases. */
#include "doubt.h"
#include "harness/protocol/plan.h"
#include "harness/runner/launch/request.h"
#include "kinds/grammar.h"
#include "watch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define START_OF_JOB "the start of MPI"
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
    struct notes notes; /* of the latest case */
    /* Failures of what later cases need too: a prerequisite, or the start of the job. */
    struct verdict *obstacles;
    size_t obstacle_count;
};

struct job launch_group(struct run *run, const struct group *group, char *plan,
                        char *const *rank_settings, const char *worker_option)
{
    struct request request = request_for(&run->launcher, group->requests);
    struct words arguments = worker_arguments(&run->launcher, "run", group->ranks, rank_settings);
    words_take(&arguments, formatted("group=%s", group->name));
    words_take(&arguments, formatted("plan=%s", plan));
    words_take(&arguments, formatted("io-dir=%s", run->io_dir));
    if (request.option)
        words_take(&arguments, formatted("request-option=%s", request.option));
    if (worker_option)
        words_add(&arguments, worker_option);
    struct job job = launch_ranks(&run->launcher, group->ranks, &arguments, &request);
    words_free(&arguments);
    free(plan);
    return job;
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
        entry->flaky = false; /* it has failed both times */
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
    struct schedule *schedule = context;
    const struct case_entry *entry = entry_of(schedule, step);
    if (step % 2 == 0)
        notes_clear(&schedule->notes);
    return schedule->run->options.timeout * (entry ? entry->time_factor : 1);
}

static void add_obstacle(struct schedule *schedule, const struct verdict *verdict)
{
    schedule->obstacles = grown(schedule->obstacles, schedule->obstacle_count, sizeof *verdict);
    schedule->obstacles[schedule->obstacle_count++] = *verdict;
}

static const struct verdict *obstacle_to(const struct schedule *schedule,
                                         const struct case_entry *entry)
{
    for (size_t i = 0; i < schedule->obstacle_count; i++) {
        const char *needed = schedule->obstacles[i].blocked_by;
        if (strcmp(needed, START_OF_JOB) == 0 || strcmp(needed, entry->prerequisite) == 0)
            return &schedule->obstacles[i];
    }
    return NULL;
}

static void on_noted(void *context, const struct frame *frame)
{
    notes_add(&((struct schedule *)context)->notes, frame);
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
    result.notes = &schedule->notes;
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
    if (result.ended_job && *entry->prerequisite &&
        strcmp(entry->prerequisite, result.verdict.blocked_by) == 0)
        add_obstacle(schedule, &result.verdict);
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

static unsigned jobs_ended_by(const struct schedule *schedule, const struct cell *cell)
{
    return cell->ended_jobs +
           (schedule->held && schedule->held->cell == cell && schedule->held_result.ended_job);
}

static bool has_stopped_early(const struct schedule *schedule, const struct case_entry *entry)
{
    const struct run *run = schedule->run;
    if (run->options.isolate || run->options.profile == PROFILE_FULL)
        return false;
    unsigned patient_limit = 8 + entry->cell->survivors / 8;
    /* Where each case answers a question of its own, a few that crash must not blank the rest. */
    unsigned limit = entry->outlasts_crashes ? patient_limit : ENDED_JOBS_PER_CELL;
    /* A library that fails every call but a job's first would cost a launch for each case. */
    return jobs_ended_by(schedule, entry->cell) >= limit || entry->cell->flaky >= patient_limit;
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
        const struct verdict *obstacle = entry ? obstacle_to(schedule, entry) : NULL;
        if (obstacle) {
            conclude(run, entry, (struct result){.verdict = *obstacle});
        } else if (entry && entry != schedule->held && has_stopped_early(schedule, entry)) {
            skip(run, entry, "stopped-early",
                 formatted("%u cases of this cell had each ended a job",
                           jobs_ended_by(schedule, entry->cell) + entry->cell->flaky));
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

static void note_failed_start(struct schedule *schedule, const struct job *job, bool timed_out)
{
    const struct case_entry *first = schedule->entries[schedule->first_unrecorded];
    char *log = folder_keep_log(schedule->run, first, &job->printed);
    struct verdict verdict = {timed_out ? OUTCOME_HANG : OUTCOME_CRASH, .blocked_by = START_OF_JOB};
    set_message(&verdict, formatted("the job reached no case; see %s", log));
    add_obstacle(schedule, &verdict);
    free(log);
}

/* Returns whether the launch got anywhere. */
static bool launch_plan(struct schedule *schedule, char *plan, bool last_chance)
{
    struct run *run = schedule->run;
    int ranks = schedule->group->ranks;
    schedule->history = (struct job_history){0};
    schedule->advanced = false;
    struct job job =
        launch_group(run, schedule->group, plan, NULL, schedule->held ? "twin-first" : NULL);
    folder_save_manifest(run, false);

    struct watcher watcher = {schedule, on_begun, on_noted, on_ended};
    struct job_ending ending = watch_job(run, &job, ranks, &watcher);
    if (ending.in_step && !stop_signal)
        on_ended(schedule, ending.step, &ending.result, &job.printed);

    bool advanced = schedule->advanced || stop_signal;
    if (!advanced && (last_chance || ending.timed_out)) {
        progress_clear();
        if (!schedule->group->has_setup)
            exit_for_failed_launches(&run->launcher, &job, ranks, ending.status, ending.timed_out);
        note_failed_start(schedule, &job, ending.timed_out);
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
    free(schedule.obstacles);
    text_free(&schedule.notes.exchange);
    text_free(&schedule.notes.measurements);
}

void run_remaining_cases(struct run *run)
{
    for (size_t i = 0; i < run->catalogue.count; i++) {
        struct case_entry *entry = &run->catalogue.entries[i];
        if (entry->recorded)
            continue;
        if (entry->about_kind_keys && !knows_kind_keys(run))
            skip(run, entry, "absent",
                 formatted("the library predates memory allocation kinds: it reports MPI %s and no "
                           "mpi_memory_alloc_kinds",
                           run->facts.mpi_version));
        else if (entry->absent)
            skip(run, entry, "absent",
                 formatted("the library has no %s", *entry->cell->procedure
                                                        ? entry->cell->procedure
                                                        : "procedure that this case needs"));
    }
    run->tally.to_launch = run->catalogue.count - run->tally.recorded;
    for (size_t i = 0; i < run->catalogue.group_count; i++)
        run_group(run, run->catalogue.groups[i]);
    progress_clear();
}
