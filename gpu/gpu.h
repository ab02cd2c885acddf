/* The GPU of this process: a vendor's backend, on real hardware or on the software GPU. */
#pragma once

#include "backend.h"
#include "gpu/emulator/control.h"

/* NULL until gpu_start() has succeeded. */
extern const struct gpu_backend *gpu;

/* Loads the backend of a vendor ("cuda") and picks a device. Returns NULL, or why it cannot. */
const char *gpu_start(const char *vendor, struct gpu_description *description);

/* The bytes that this process has allocated through `gpu` and not released. */
size_t gpu_bytes_held(void);
/* What the software GPU has counted, less the copies made through `gpu`. Zeros on hardware. */
struct emulator_counts gpu_counts_of_others(void);

/* The software GPU, if it is loaded into this process. */
const struct emulator_control *gpu_emulator(void);
