/* Spawns children and collects what each side then reports. */
#pragma once

#include "keys.h"

#define CHILD_REQUEST "system,mpi:alloc_mem"
#define SECOND_CHILD_REQUEST "system,mpi:win_allocate"
#define CHILD_ASSERTION "system"

/* What the info of a spawn has. Rank 0 is the root. */
enum experiment {
    NO_KEYS,
    REQUEST_AT_ROOT,
    ASSERTION_AT_ROOT,
    BOTH_ON_OTHER_RANK,
    MULTIPLE_REQUESTS, /* MPI_Comm_spawn_multiple, with a different one for each of two commands */
    MULTIPLE_ASSERTIONS,
    EXPERIMENT_COUNT
};

enum place { PARENTS_INTERCOMM, CHILD_WORLD, CHILD_PARENT_COMM, SECOND_CHILD_WORLD, PLACE_COUNT };

/*
 * Collective. A key's value, or NULL. A spawn takes as long as a launch, so a job makes each
 * experiment once. If the one with no keys fails, the case is blocked.
 */
const char *after_spawn(enum experiment experiment, enum place place, const char *key);
