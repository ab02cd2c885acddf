/* The GPU of this process: a vendor's backend, on real hardware or on the software GPU. */
#pragma once

#include "backend.h"
#include "gpu/emulator/control.h"

/* NULL until gpu_start() has succeeded. */
extern const struct gpu_backend *gpu;

/*
 * Loads the backend of a vendor ("cuda") and picks a device by the local rank, counting from
 * `first_gpu`. Returns NULL, or why it cannot. With `runtime_first`, its calls go straight to the
 * runtime, past an MPI that defines the same names, as in a program that is linked to the runtime
 * before the MPI.
 */
const char *gpu_start(const char *vendor, int first_gpu, bool runtime_first,
                      struct gpu_description *description);

/* Runs a function on a new thread, for which the calling thread makes all calls of `gpu`. */
bool gpu_run_on_bare_thread(void *(*function)(void *), void *argument);

/* The bytes that this process has allocated through `gpu` and not released. */
size_t gpu_bytes_held(void);
/* What the software GPU has counted, less the copies made through `gpu`. Zeros on hardware. */
struct emulator_counts gpu_counts_of_others(void);

/* The software GPU, if it is loaded into this process. */
const struct emulator_control *gpu_emulator(void);
