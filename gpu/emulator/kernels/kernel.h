/* What is known of a kernel, for modules.c and launch.c. */
#pragma once

#include "ptx.h"
#include "yaksa.h"

struct emu_kernel {
    struct emu_kernel *next;
    struct emu_module *module;
    const void *stub;
    /* Set by prepare_kernel(). */
    enum { UNPREPARED, INTERPRETED, MODELLED, REFUSED } method;
    struct ptx_program *program;
    struct yaksa_kernel *model;
    char *refusal;
    char name[];
};

void prepare_kernel(struct emu_kernel *kernel);
