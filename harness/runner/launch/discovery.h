/* The launches before the cases: which GPU the ranks have, and what the library claims. */
#pragma once

#include "launcher.h"

/* Settles the launcher's GPU from --gpu, and says which it is. Exits if it cannot be had. */
void choose_gpu(struct launcher *launcher, const char *wanted);

/* Each is NULL if the library or the GPU has no answer. */
struct facts {
    char *library, *library_build, *library_path, *mpi_version;
    char *memory_kinds;
    char *gpu_switch; /* turns on GPU support that is built in but off */
    char *gpu_advice; /* why GPU support cannot work as built */
    char *placement;
    char *gpu_name, *gpu_driver, *gpu_runtime;
    char *evidence;
    struct text queries; /* the members of a JSON object */
};

struct facts discover(struct launcher *launcher);
