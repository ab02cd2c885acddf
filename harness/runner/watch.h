/* Follows one job through its cases, and says how it ended. */
#pragma once

#include "run.h"

/* A case or its host twin. Steps run in the order of their numbers. */
static inline uint64_t step_number(uint64_t position, bool twin)
{
    return 2 * position + twin;
}

struct watcher {
    void *context;
    /* Returns the time limit of a step that has begun. */
    double (*begun)(void *context, uint64_t step);
    /* Gets the frames that do not steer the job. */
    void (*noted)(void *context, const struct frame *frame);
    /* Returns whether the job is to go on. */
    bool (*ended)(void *context, uint64_t step, const struct result *result, struct text *printed);
};

struct job_ending {
    int status;
    bool timed_out;
    bool in_step; /* the job died or was stopped in `step`, and `result` is what is known of it */
    uint64_t step;
    struct result result;
};

/* Returns when the job is over. What it printed since its last finished step is in the job. */
struct job_ending watch_job(struct run *run, struct job *job, int ranks,
                            const struct watcher *watcher);
