/*
 * A model of the kernels of yaksa, the datatype engine of MPICH and its derivatives. A kernel's
 * name says all that it does, and a test compares the model with the PTX of a real build.
 */
#pragma once

#include "memory.h"

/* Each of 8 bytes: the input, the output, the count, and the datatype's metadata. */
#define YAKSA_ARGUMENTS 4
#define YAKSA_MAX_SHAPES 4

enum yaksa_shape { CONTIG, RESIZED, HVECTOR, BLKHINDX, HINDEXED, SHAPE_COUNT };
enum yaksa_operation { REPLACE, SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR };

struct yaksa_kernel {
    bool packs; /* its input has the datatype and its output is contiguous, or the reverse */
    enum yaksa_operation operation;
    enum yaksa_shape shapes[YAKSA_MAX_SHAPES]; /* the outermost first */
    int shape_count;
    unsigned size; /* of an element */
    bool is_real;
};

/* The metadata of a datatype, as kernels find it in memory. `shape` depends on its shape. */
struct yaksa_metadata {
    uint64_t shape[4];
    uint64_t extent, elements;
};

/* For a mangled name. NULL if it is none of yaksa's; the caller frees it. */
struct yaksa_kernel *yaksa_kernel_named(const char *name);
void yaksa_run(const struct yaksa_kernel *kernel, struct emu_grid grid, const void *arguments,
               struct kernel_memory *memory);
