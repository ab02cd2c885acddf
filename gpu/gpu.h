/* The GPU of this process: a vendor's backend, on real hardware or on the software GPU. */
#pragma once

#include "backend.h"
#include "gpu/emulator/control.h"

/* NULL until gpu_start() has succeeded. */
extern const struct gpu_backend *gpu;

struct gpu_setup {
    int number; /* of the device, counting round if there are fewer */
    /* Calls go straight to the runtime, past an MPI that defines the same names, as in a program
     * that is linked to the runtime before the MPI. */
    bool runtime_first;
    bool uses_next; /* the next device is current, except while memory is allocated or freed */
};

/* Loads the backend of a vendor, such as "cuda". Returns NULL, or why it cannot. */
const char *gpu_start(const char *vendor, struct gpu_setup setup,
                      struct gpu_description *description);
/* Gives the calling thread the current device of the one that started the GPU, if any. */
const char *gpu_attach_thread(void);
/* This process's number among its job's on this host. */
int gpu_local_rank(void);

/* Runs a function on a new thread, for which the calling thread makes all calls of `gpu`. */
bool gpu_run_on_bare_thread(void *(*function)(void *), void *argument);

/* The bytes that this process has allocated through `gpu` and not released. */
size_t gpu_bytes_held(void);
/* What the software GPU has counted, less the copies made through `gpu`. Zeros on hardware. */
struct emulator_counts gpu_counts_of_others(void);

/* The software GPU, if it is loaded into this process. */
const struct emulator_control *gpu_emulator(void);
