/* Launches what the policy plans, and passes each attempt to the journal and then to the policy. */
#include "commands.h"
#include "harness/runner/launch/listing.h"
#include "harness/runner/launch/steps.h"
#include "harness/runner/launch/watch.h"
#include "harness/runner/policy/policy.h"
#include "harness/runner/results/folder.h"
#include "harness/runner/results/notes.h"
#include "harness/runner/results/privacy.h"
#include "harness/runner/terminal/terminal.h"

#include <stdlib.h>

/* Copies are slower in a case than alone, as more ranks share the GPU and there is more to do. */
#define MARGIN_FOR_COPIES 3

struct loop {
    struct run *run;
    const struct catalogue *catalogue; /* the selected cases, and then their follow-ups */
    struct policy *policy;
    const char *io_dir; /* NULL while the journal is replayed */
    struct notes notes; /* of the running step */
    const struct job *job;
    size_t printed_before; /* the bytes that the job printed as it started */
    bool has_begun;
};

static void record(void *context, const struct result *result)
{
    const struct loop *loop = context;
    struct run *run = loop->run;
    folder_add_record(result, is_required(&run->requirements, result));
    tally_add(&run->tally, &run->requirements, result);
    if (loop->io_dir)
        progress_note(run, result);
}

static bool take(struct loop *loop, const struct attempt *attempt)
{
    if (*attempt->verdict.unmodelled)
        words_add_once(&loop->run->unmodelled, attempt->verdict.unmodelled);
    return policy_take(loop->policy, attempt);
}

static void start_policy(struct loop *loop, const struct catalogue *catalogue)
{
    const struct options *options = &loop->run->options;
    bool skip_nothing = options->isolate || options->profile == PROFILE_FULL;
    loop->catalogue = catalogue;
    loop->policy = policy_create(
        catalogue, (struct policy_settings){options->isolate, skip_nothing, record, loop});
}

/* Moves on to the follow-ups, once. Returns them, or NULL if it is not the time. */
static const struct catalogue *start_follow_ups(void *context)
{
    struct loop *loop = context;
    struct run *run = loop->run;
    if (run->knows_follow_ups || run->tally.recorded < run->catalogue.count || stop_signal)
        return NULL;
    struct words ids = policy_follow_ups(loop->policy);
    run->follow_ups = catalogue_of_follow_ups(&run->catalogue, &ids);
    run->knows_follow_ups = true;
    words_free(&ids);
    policy_free(loop->policy);
    start_policy(loop, &run->follow_ups);
    return &run->follow_ups;
}

static void take_replayed(void *loop, const struct attempt *attempt)
{
    take(loop, attempt);
}

/* The user's limit is for a case of ordinary size on the host. */
static double on_begun(void *context, const struct step *step)
{
    struct loop *loop = context;
    const struct run *run = loop->run;
    const struct case_entry *entry = step->entry;
    notes_clear(&loop->notes);
    if (!loop->has_begun)
        loop->printed_before = loop->job->printed.length;
    loop->has_begun = true;
    bool on_gpu = entry->cell->vendor && step->mode != STEP_CONTROL;
    double copying = on_gpu ? (double)entry->copies * run->facts.seconds_per_copy : 0;
    return run->options.timeout * entry->time_factor + entry->seconds + MARGIN_FOR_COPIES * copying;
}

static void on_noted(void *context, const struct frame *frame)
{
    notes_add(&((struct loop *)context)->notes, frame);
}

static void finish_message(struct attempt *attempt, const struct text *printed)
{
    struct verdict *verdict = &attempt->verdict;
    if (!*verdict->message)
        return;
    char *log = verdict->outcome > OUTCOME_SKIPPED && printed->length
                    ? folder_keep_log(&attempt->step, printed)
                    : NULL;
    bool log_has_cause = log && (verdict->outcome == OUTCOME_CRASH || attempt->never_started);
    char *cleaned = public_text(verdict->message);
    char *message =
        formatted("%s%s%s", cleaned, log_has_cause ? "; see " : "", log_has_cause ? log : "");
    COPY_STRING(verdict->message, message);
    free(message);
    free(cleaned);
    free(log);
}

static bool on_ended(void *context, struct attempt *attempt, const struct text *printed)
{
    struct loop *loop = context;
    finish_message(attempt, printed);
    notes_add_printed(&loop->notes, text_string(printed) + loop->printed_before,
                      attempt->verdict.outcome == OUTCOME_PASS);
    loop->printed_before = 0;
    attempt->job = loop->run->launcher.launches;
    attempt->notes = notes_members(&loop->notes);
    folder_add_attempt(attempt);
    bool goes_on = take(loop, attempt);
    notes_clear(&loop->notes);
    return goes_on;
}

/* Returns whether the job got anywhere. */
static bool run_job(struct loop *loop, const struct step *steps, size_t count, bool last_chance)
{
    struct launcher *launcher = &loop->run->launcher;
    const struct group *group = steps->entry->group;
    size_t progress = policy_progress(loop->policy);
    struct job job = launch_steps(launcher, steps, &count, loop->io_dir, NULL);
    folder_save_manifest(loop->run);
    loop->job = &job;
    loop->has_begun = false;
    struct watcher watcher = {loop, on_begun, on_noted, on_ended};
    struct job_ending ending = watch_job(launcher, &job, steps, count, &watcher);

    bool advanced = policy_progress(loop->policy) > progress || stop_signal;
    if (!advanced && (last_chance || ending.timed_out)) {
        progress_clear();
        if (!group->has_setup)
            exit_for_failed_launches(launcher, &job, group->ranks, ending.status, ending.timed_out);
        struct attempt attempt = {.step = steps[0],
                                  .never_started = true,
                                  .verdict = {ending.timed_out ? OUTCOME_HANG : OUTCOME_CRASH,
                                              .blocked_by = "the start of MPI",
                                              .message = "the job reached no case"}};
        on_ended(loop, &attempt, &job.printed);
    }
    loop->job = NULL;
    loop->printed_before = 0;
    text_free(&job.printed);
    return advanced;
}

static void run_group(struct loop *loop, const struct group *group)
{
    const struct step *steps;
    int failures = 0;
    for (size_t count; !stop_signal && (count = policy_plan(loop->policy, group, &steps));)
        failures = run_job(loop, steps, count, failures + 1 == LAUNCH_ATTEMPTS) ? 0 : failures + 1;
}

void run_cases(struct run *run)
{
    const struct options *options = &run->options;
    struct loop loop = {run};
    folder_open(run);
    start_policy(&loop, &run->catalogue);
    folder_replay(run, &(struct replay){&loop, take_replayed, start_follow_ups});
    folder_commit(run);
    loop.io_dir = folder_for_io(options->io_dir ? options->io_dir : options->output);

    print_heading(run);
    do
        for (size_t i = 0; i < loop.catalogue->group_count; i++)
            run_group(&loop, loop.catalogue->groups[i]);
    while (start_follow_ups(&loop));
    progress_clear();
    folder_save_manifest(run);
    notes_free(&loop.notes);
    policy_free(loop.policy);
}
