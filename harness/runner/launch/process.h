/*
 * A child process and everything that it starts. A supervisor process stands between the runner and
 * the child, and ends the whole tree when the child exits or the runner goes, even by SIGKILL.
 */
#pragma once

#include "crowding.h"

#include <stdbool.h>
#include <sys/types.h>

struct process {
    pid_t supervisor;
    int lifeline; /* closing it tells the supervisor to end the tree */
    int output, errors;
};

/* `environment` lists NAME=VALUE additions. Both lists end in NULL. */
struct process process_start(char *const *command, char *const *environment,
                             enum crowding crowding);
/* Asks for the tree to be ended. The pipes reach their end once it has. */
void process_stop(struct process *process);
/* Whether process_finish() would return at once. */
bool process_has_ended(const struct process *process);
/* Returns the child's exit status, or 128 plus the signal that ended it. */
int process_finish(struct process *process);

#define STATUS_NOT_STARTED 127
