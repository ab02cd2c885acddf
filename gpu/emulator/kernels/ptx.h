/*
 * An interpreter for the part of PTX that kernels of MPI libraries use: threads that work alone on
 * global memory. Anything else, such as shared memory, barriers, atomics or calls, is refused.
 */
#pragma once

#include "memory.h"

#define PTX_MAX_PARAMETER_BYTES 4096
#define PTX_REFUSAL_BYTES 96

struct ptx_program;

/* NULL, with a clause that says why, unless the text has that kernel and all of it is understood.
 */
struct ptx_program *ptx_parse(const char *text, const char *name, char why[PTX_REFUSAL_BYTES]);
void ptx_free(struct ptx_program *program);

/* Lays the arguments out as the kernel's parameters, and returns their size. */
size_t ptx_read_arguments(const struct ptx_program *program, void *const *arguments,
                          char *parameters);
/* Runs the threads one by one, until a fault. False if one of them branched more than allowed. */
bool ptx_run(const struct ptx_program *program, struct emu_grid grid, const char *parameters,
             struct kernel_memory *memory, uint64_t max_branches);
