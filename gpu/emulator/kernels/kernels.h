/* Kernels. One that comes with PTX is interpreted, and one of yaksa's that does not is modelled. */
#pragma once

#include "gpu/emulator/core/core.h"

/* --- modules.c --- */

struct emu_module;
struct emu_kernel;

/*
 * The image is a fat binary, PTX text or machine code. With `lasts`, it stays where it is and is
 * read at the first launch. NULL stands for machine code.
 */
struct emu_module *emu_load_module(const void *image, bool lasts);
void emu_unload_module(struct emu_module *module);
/* It lasts as long as its module. */
struct emu_kernel *emu_kernel_named(struct emu_module *module, const char *name);

/* A compiler's start-up code names each kernel by the address of a stub on the host. */
void emu_register_kernel(struct emu_module *module, const void *stub, const char *name);
struct emu_kernel *emu_registered_kernel(const void *stub); /* NULL if there is none */

/* --- launch.c --- */

struct emu_grid {
    unsigned blocks[3], threads[3];
};

enum emu_launch_result {
    EMU_LAUNCHED,
    EMU_BAD_GRID,
    EMU_CANNOT_RUN, /* a limit of the software GPU, which has been reported */
};

/* Queues the kernel like a copy. `arguments` points at each argument, and they are read now. */
enum emu_launch_result emu_launch(struct emu_stream *stream, int device, struct emu_kernel *kernel,
                                  struct emu_grid grid, void *const *arguments);

/* The first of any kernel. As on hardware, the GPU is then out of use for this process. */
enum emu_fault { EMU_NO_FAULT, EMU_ILLEGAL_ADDRESS, EMU_MISALIGNED_ADDRESS };
enum emu_fault emu_lasting_fault(void);
