/* Follows one job through its steps, and turns its frames and its end into attempts. */
#pragma once

#include "harness/runner/policy/attempt.h"
#include "launcher.h"

struct watcher {
    void *context;
    /* Returns the time limit of a step that has begun. */
    double (*begun)(void *context, const struct step *step);
    /* Gets the frames that do not steer the job. */
    void (*noted)(void *context, const struct frame *frame);
    /* Returns whether the job is to go on. `printed` is the output since the step before. */
    bool (*ended)(void *context, struct attempt *attempt, const struct text *printed);
};

struct job_ending {
    int status;
    bool timed_out;
};

/* Returns when the job is over. A step that an interruption cuts short has no attempt. */
struct job_ending watch_job(const struct launcher *launcher, struct job *job,
                            const struct step *steps, size_t count, const struct watcher *watcher);
