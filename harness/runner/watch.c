#include "watch.h"

#include "harness/base/clock.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Other ranks often wait for ever for one that has failed. */
#define SECONDS_AFTER_FAILURE 1.0
/* A rank that has crashed will not come back, but others may have something to report. */
#define SECONDS_AFTER_CRASH 0.02
#define MILLISECONDS_FOR_OWN_SIGNAL 500

struct watch {
    struct run *run;
    const struct watcher *watcher;
    struct job_ending ending;
    double deadline, step_started, time_limit;
    /* Ranks have separate pipes, so a failure can arrive before its step's "begin". */
    uint64_t failing_step;
    struct verdict failure;
    uint64_t steps_done; /* no step below this one is still to end */
    bool dying, unwanted;
    char prerequisite[sizeof((struct verdict){0}.blocked_by)];
};

static uint64_t step_of(const struct frame *frame)
{
    return step_number(frame_number(frame, 0), frame_number(frame, 1));
}

static void shorten_deadline(struct watch *watch, double seconds)
{
    watch->deadline = fmin(watch->deadline, seconds_now() + seconds);
}

static void on_begin(struct watch *watch, uint64_t step)
{
    watch->ending.in_step = true;
    watch->ending.step = step;
    *watch->prerequisite = '\0';
    watch->step_started = seconds_now();
    watch->time_limit = watch->watcher->begun(watch->watcher->context, step);
    watch->deadline = watch->step_started + watch->time_limit;
    if (watch->failing_step == step && watch->failure.outcome != OUTCOME_PASS)
        shorten_deadline(watch, SECONDS_AFTER_FAILURE);
}

static void on_failing(struct watch *watch, uint64_t step, const struct verdict *verdict)
{
    if (step < watch->steps_done || step < watch->failing_step)
        return;
    if (step > watch->failing_step)
        watch->failure = (struct verdict){0};
    watch->failing_step = step;
    verdict_merge(&watch->failure, verdict);
    if (watch->ending.in_step && watch->ending.step == step)
        shorten_deadline(watch, SECONDS_AFTER_FAILURE);
}

static void on_step_over(struct watch *watch, uint64_t step)
{
    watch->ending.in_step = false;
    watch->steps_done = step + 1;
    watch->deadline = seconds_now() + SECONDS_TO_LEAVE;
}

static void on_frame(struct watch *watch, struct job *job, const struct frame *frame)
{
    struct result result = {0};
    if (frame_is(frame, "begin", 2)) {
        on_begin(watch, step_of(frame));
    } else if (frame_is(frame, "end", 3 + VERDICT_FIELDS) &&
               frame_verdict(frame, 3, &result.verdict)) {
        result.seconds = 1e-6 * (double)frame_number(frame, 2);
        on_step_over(watch, step_of(frame));
        watch->unwanted =
            !watch->watcher->ended(watch->watcher->context, step_of(frame), &result, &job->printed);
        text_truncate(&job->printed, 0);
    } else if (frame_is(frame, "done", 0)) {
        on_step_over(watch, UINT64_MAX - 1);
    } else if (frame_is(frame, "failing", 2 + VERDICT_FIELDS) &&
               frame_verdict(frame, 2, &result.verdict)) {
        on_failing(watch, step_of(frame), &result.verdict);
    } else if (frame_is(frame, "dying", 2)) {
        watch->dying = true;
        shorten_deadline(watch, SECONDS_AFTER_CRASH);
    } else if (frame_is(frame, "prerequisite", 2)) {
        COPY_STRING(watch->prerequisite, frame->fields[1]);
    } else if (frame_is(frame, "unmodelled", 2)) {
        words_add_once(&watch->run->unmodelled, frame->fields[0]);
    } else {
        watch->watcher->noted(watch->watcher->context, frame);
    }
}

/* Works out what became of the step that the job did not finish. */
static void explain_ending(struct watch *watch)
{
    struct job_ending *ending = &watch->ending;
    struct verdict *verdict = &ending->result.verdict;
    bool failed =
        watch->failure.outcome != OUTCOME_PASS && watch->failing_step >= watch->steps_done;
    ending->result.ended_job = true;
    ending->result.seconds = ending->in_step ? seconds_now() - watch->step_started : 0;
    if (failed && (!ending->in_step || watch->failing_step >= ending->step)) {
        /* A dying job can lose rank 0's last frames. */
        ending->in_step = true;
        ending->step = watch->failing_step;
        *verdict = watch->failure;
        return;
    }
    /* At its time limit a scheduler signals the ranks and the runner, and the ranks may go first.
     */
    if (ending->in_step && !ending->timed_out && !watch->dying &&
        (getenv("SLURM_JOB_ID") || getenv("PBS_JOBID")) && !stop_signal)
        poll(NULL, 0, MILLISECONDS_FOR_OWN_SIGNAL);
    COPY_STRING(verdict->blocked_by, watch->prerequisite);
    verdict->outcome = ending->timed_out ? OUTCOME_HANG : OUTCOME_CRASH;
    if (ending->timed_out)
        snprintf(verdict->message, sizeof verdict->message, "no result after %g s",
                 watch->time_limit);
    else if (watch->dying)
        COPY_STRING(verdict->message, "a rank died of a signal");
    else
        snprintf(verdict->message, sizeof verdict->message,
                 "the job ended, and the launcher's status was %d", ending->status);
}

struct job_ending watch_job(struct run *run, struct job *job, int ranks,
                            const struct watcher *watcher)
{
    struct watch watch = {
        .run = run, .watcher = watcher, .deadline = seconds_now() + SECONDS_TO_START};
    struct frame frame;
    enum job_event event = JOB_ENDED;
    while (!watch.unwanted && (event = job_next(job, watch.deadline, &frame)) == JOB_FRAME) {
        exit_if_refused(&run->launcher, &frame, ranks);
        on_frame(&watch, job, &frame);
    }
    watch.ending.timed_out = event == JOB_TIMEOUT && !watch.dying;
    if (event == JOB_TIMEOUT || watch.unwanted)
        job_dismiss(job);
    else
        watch.ending.status = job_finish(job);
    if (!watch.unwanted)
        explain_ending(&watch);
    return watch.ending;
}
