/* Follows one job through its steps, and turns its frames and its end into attempts. */
#pragma once

#include "harness/runner/policy/attempt.h"
#include "launcher.h"

/* In seconds. */
struct time_limit {
    double whole; /* what the step is allowed */
    double still; /* for so long it may show no progress; less if it is expected to hang */
    bool
        stalls_after_failure; /* once a rank has failed, the others are expected to wait for ever */
};

struct watcher {
    void *context;
    struct time_limit (*begun)(void *context, const struct step *step);
    /* Gets the frames that do not steer the job. */
    void (*noted)(void *context, const struct frame *frame);
    /* Returns whether the job is to go on. `printed` is the output since the step before. */
    bool (*ended)(void *context, struct attempt *attempt, const struct text *printed);
};

struct job_ending {
    int status;
    bool timed_out;
};

/* The members after the first five are its own. */
struct watch {
    struct watcher watcher;
    const struct launcher *launcher;
    struct job job;
    const struct step *steps;
    size_t count;

    size_t step;       /* the latest that has begun */
    size_t steps_done; /* no step below this one is still to end */
    bool in_step, dying, unwanted;
    double step_started, moved;
    struct time_limit limit;
    double deadline, last_deadline; /* a step that moves may put off the first, up to the second */
    char prerequisite[sizeof((struct verdict){0}.blocked_by)];
    /* Ranks have separate pipes, so what they say early can precede its step's "begin". */
    size_t early_step;
    struct verdict early;
};

struct watch watch_start(struct watcher watcher, const struct launcher *launcher, struct job job,
                         const struct step *steps, size_t count);
/*
 * Handles what jobs_read() has read since `read_at`, and returns whether the job is over. A step
 * that an interruption cuts short has no attempt. The caller then frees the job's `printed`.
 */
bool watch_advance(struct watch *watch, double read_at, struct job_ending *ending);
