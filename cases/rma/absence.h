/* Finds out whether an operation of rank 0 completes while rank 1 is away. */
#pragma once

#include <stdbool.h>

enum absence {
    STOPPED, /* by SIGSTOP, so none of its threads runs */
    ASLEEP,  /* outside MPI, while other threads of the library may run */
};

/*
 * Collective, on two ranks. The absence lasts about `seconds`. The case is inconclusive if the
 * machine is too busy for any attempt to show either answer.
 */
bool completes_during(enum absence absence, double seconds, void (*operation)(void *),
                      void *context);
