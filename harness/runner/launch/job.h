/* A running job, read as a series of frames. What else it prints is collected. */
#pragma once

#include "harness/base/text.h"
#include "harness/protocol/frame.h"
#include "process.h"

#include <signal.h>

/* The signal that asked the runner to stop, or 0. */
extern volatile sig_atomic_t stop_signal;
void catch_stop_signals(void);
/* Exits with 128 plus that signal, if there was one. */
void exit_if_stopped(void);

struct job {
    struct process process;
    struct text printed; /* by the library and the launcher, up to a limit */
    struct text unread;
    size_t read_up_to;
    bool echo; /* pass what is printed on at once */
    bool output_ended, errors_ended;
};

enum job_event { JOB_FRAME, JOB_TIMEOUT, JOB_ENDED, JOB_INTERRUPTED, JOB_QUIET };

struct job job_start(char *const *command, char *const *environment, enum crowding crowding);
/* Reads what some jobs have printed. It waits for that until `deadline` of seconds_now() at most.
 */
void jobs_read(struct job *const *jobs, size_t count, double deadline);
/* The next event in what has been read, or JOB_QUIET. The frame lasts until the next call. */
enum job_event job_take(struct job *job, struct frame *frame);
/* Both, for one job, until there is an event. */
enum job_event job_next(struct job *job, double deadline, struct frame *frame);
/* Ends the job if it still runs, and returns its exit status. The caller frees `printed`. */
int job_finish(struct job *job);
/* Ends the job without waiting for its launcher to tidy up, which can take longer than a launch. */
void job_dismiss(struct job *job);
