#include "watch.h"

#include "harness/base/clock.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

/* Other ranks often wait for ever for one that has failed. */
#define SECONDS_AFTER_FAILURE 1.0
#define SECONDS_FOR_EXPECTED_STALL 0.15
/* A rank that has crashed will not come back, but others may have something to report. */
#define SECONDS_AFTER_CRASH 0.02
#define MILLISECONDS_FOR_OWN_SIGNAL 500
/* A step can move for ever, as when it polls for a value that never comes. */
#define MOST_LIMITS_WHILE_MOVING 5

static void shorten_deadline(struct watch *watch, double seconds)
{
    watch->last_deadline = fmin(watch->last_deadline, seconds_now() + seconds);
    watch->deadline = fmin(watch->deadline, watch->last_deadline);
}

static void hurry_if_failed(struct watch *watch)
{
    if (!watch->in_step || watch->early_step != watch->step ||
        watch->early.outcome <= OUTCOME_SKIPPED)
        return;
    shorten_deadline(watch, SECONDS_AFTER_FAILURE);
    if (watch->limit.stalls_after_failure) {
        watch->limit.still = SECONDS_FOR_EXPECTED_STALL;
        watch->deadline = fmin(watch->deadline, seconds_now() + SECONDS_FOR_EXPECTED_STALL);
    }
}

static void on_begin(struct watch *watch, size_t step)
{
    watch->in_step = true;
    watch->step = step;
    *watch->prerequisite = '\0';
    watch->step_started = watch->moved = seconds_now();
    watch->limit = watch->watcher.begun(watch->watcher.context, &watch->steps[step]);
    watch->deadline = watch->step_started + watch->limit.still;
    watch->last_deadline = watch->step_started + MOST_LIMITS_WHILE_MOVING * watch->limit.whole;
    hurry_if_failed(watch);
}

static void on_moving(struct watch *watch, size_t step)
{
    if (watch->in_step && step == watch->step) {
        watch->moved = seconds_now();
        watch->deadline = fmin(watch->moved + watch->limit.still, watch->last_deadline);
    }
}

static void on_early_verdict(struct watch *watch, size_t step, const struct verdict *verdict)
{
    if (step < watch->steps_done || step < watch->early_step)
        return;
    if (step > watch->early_step)
        watch->early = (struct verdict){0};
    watch->early_step = step;
    if (verdict->outcome > OUTCOME_SKIPPED)
        verdict_merge(&watch->early, verdict);
    else
        COPY_STRING(watch->early.unmodelled, verdict->unmodelled);
    hurry_if_failed(watch);
}

static void on_steps_done(struct watch *watch, size_t steps)
{
    watch->in_step = false;
    watch->steps_done = steps;
    watch->deadline = watch->last_deadline = seconds_now() + SECONDS_TO_LEAVE;
}

static void on_end(struct watch *watch, size_t step, struct attempt *attempt)
{
    attempt->step = watch->steps[step];
    bool goes_on = watch->watcher.ended(watch->watcher.context, attempt, &watch->job.printed);
    on_steps_done(watch, step + 1);
    /* A job that is leaving anyway may as well tidy up. */
    watch->unwanted = !goes_on && step + 1 < watch->count && !attempt->verdict.leaves_job;
    text_truncate(&watch->job.printed, 0);
}

static void on_frame(struct watch *watch, const struct frame *frame)
{
    struct attempt attempt = {0};
    size_t step = frame->count ? frame_number(frame, 0) : 0;
    bool is_planned = step < watch->count;
    if (frame_is(frame, "begin", 1) && is_planned) {
        on_begin(watch, step);
    } else if (frame_is(frame, "end", 2 + VERDICT_FIELDS) && is_planned &&
               frame_verdict(frame, 2, &attempt.verdict)) {
        attempt.seconds = 1e-6 * (double)frame_number(frame, 1);
        on_end(watch, step, &attempt);
    } else if (frame_is(frame, "failing", 1 + VERDICT_FIELDS) && is_planned &&
               frame_verdict(frame, 1, &attempt.verdict)) {
        on_early_verdict(watch, step, &attempt.verdict);
    } else if (frame_is(frame, "moving", 2)) {
        on_moving(watch, step);
    } else if (frame_is(frame, "done", 0)) {
        on_steps_done(watch, watch->count);
    } else if (frame_is(frame, "dying", 2)) {
        watch->dying = true;
        shorten_deadline(watch, SECONDS_AFTER_CRASH);
    } else if (frame_is(frame, "prerequisite", 2)) {
        COPY_STRING(watch->prerequisite, frame->fields[1]);
    } else {
        watch->watcher.noted(watch->watcher.context, frame);
    }
}

/* For a step in which the job stalled or died, and no rank said why. */
static struct verdict verdict_from_outside(const struct watch *watch, struct job_ending ending)
{
    /* At its time limit a scheduler signals the ranks and the runner, and the ranks may go first.
     */
    if (!ending.timed_out && !watch->dying && (getenv("SLURM_JOB_ID") || getenv("PBS_JOBID")) &&
        !stop_signal)
        poll(NULL, 0, MILLISECONDS_FOR_OWN_SIGNAL);
    struct verdict verdict = {ending.timed_out ? OUTCOME_HANG : OUTCOME_CRASH};
    COPY_STRING(verdict.blocked_by, watch->prerequisite);
    if (watch->early_step == watch->step)
        COPY_STRING(verdict.unmodelled, watch->early.unmodelled);
    if (ending.timed_out && watch->moved + watch->limit.still > watch->last_deadline)
        snprintf(verdict.message, sizeof verdict.message,
                 "no result after %.3g s, though the ranks were still at work",
                 watch->last_deadline - watch->step_started);
    else if (ending.timed_out)
        snprintf(verdict.message, sizeof verdict.message, "no progress for %.3g s%s",
                 watch->limit.still,
                 watch->limit.still < watch->limit.whole
                     ? ", after a like case had hung for its whole limit"
                     : "");
    else if (watch->dying)
        COPY_STRING(verdict.message, "a rank died of a signal");
    else
        snprintf(verdict.message, sizeof verdict.message,
                 "the job ended, and the launcher's status was %d", ending.status);
    return verdict;
}

static void report_unfinished_step(struct watch *watch, struct job_ending ending)
{
    struct attempt attempt = {.ended_job = true,
                              .seconds = watch->in_step ? seconds_now() - watch->step_started : 0};
    /* A dying job can lose rank 0's last frames, so the failure may be of a later step. */
    if (watch->early.outcome > OUTCOME_SKIPPED && watch->early_step >= watch->steps_done &&
        watch->early_step >= watch->step) {
        watch->step = watch->early_step;
        attempt.verdict = watch->early;
    } else if (watch->in_step) {
        attempt.verdict = verdict_from_outside(watch, ending);
    } else {
        return;
    }
    if (!stop_signal)
        on_end(watch, watch->step, &attempt);
}

struct watch watch_start(struct watcher watcher, const struct launcher *launcher, struct job job,
                         const struct step *steps, size_t count)
{
    double deadline = seconds_now() + SECONDS_TO_START;
    return (struct watch){
        watcher, launcher, job, steps, count, .deadline = deadline, .last_deadline = deadline};
}

bool watch_advance(struct watch *watch, double read_at, struct job_ending *ending)
{
    struct frame frame;
    enum job_event event = JOB_QUIET;
    while (!watch->unwanted && (event = job_take(&watch->job, &frame)) == JOB_FRAME) {
        exit_if_refused(watch->launcher, &frame, watch->steps->entry->group->ranks);
        on_frame(watch, &frame);
    }
    /* Only a look after the deadline counts, in case it was the runner that stood still. */
    if (event == JOB_QUIET && read_at < watch->deadline)
        return false;
    *ending = (struct job_ending){.timed_out = event == JOB_QUIET && !watch->dying};
    if (event == JOB_ENDED)
        ending->status = job_finish(&watch->job);
    else
        job_dismiss(&watch->job);
    if (!watch->unwanted)
        report_unfinished_step(watch, *ending);
    return true;
}
