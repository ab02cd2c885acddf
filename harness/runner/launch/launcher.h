/* Starts ranks with the user's launcher. */
#pragma once

#include "harness/base/words.h"
#include "harness/runner/options/options.h"
#include "job.h"

/* For a job to reach its first frame, which includes waiting for a scheduler. */
#define SECONDS_TO_START 120.0
/* For a job that has finished its work to leave. */
#define SECONDS_TO_LEAVE 5.0
#define LAUNCH_ATTEMPTS 3

/* Memory kinds to ask the launcher for. With a second value, each of two ranks gets its own. */
struct request {
    const char *option; /* NULL to ask for nothing */
    const char *values[2];
};

struct launcher {
    struct words template;    /* with {np} and {exe} */
    struct words environment; /* the NAME=VALUE settings that the runner adds */
    struct gpu_choice gpu;
    struct request gpu_request; /* for the kinds of that GPU */
    bool spins;                 /* the library cannot be told to yield while it waits */
    bool fatal_access;
    unsigned gpu_count; /* that a rank sees, once it is known */
    unsigned jobs;      /* that run at once */
    unsigned launches;
    bool knows_request_option;
    const char *request_option;
};

/* Exits if the launcher does not exist. */
struct launcher launcher_create(const struct options *options, const char *library);

/* Starts mpikinds-rank with these arguments, in a slot of the pool. `request` may be NULL. */
struct job launch_ranks(struct launcher *launcher, unsigned slot, int ranks,
                        const struct words *arguments, const struct request *request);
/* The arguments that start the worker with this run's GPU. `settings` may be NULL. */
struct words worker_arguments(const struct launcher *launcher, const char *mode, int ranks,
                              char *const *settings);

/* Exits if the frame says that the job cannot work, whatever the case. */
void exit_if_refused(const struct launcher *launcher, const struct frame *frame, int ranks);
_Noreturn void exit_for_failed_launches(const struct launcher *launcher, const struct job *job,
                                        int ranks, int status, bool timed_out);
