/* A running kernel's way to memory. Each access is checked for its bounds and its alignment. */
#pragma once

#include "kernels.h"

#define KERNEL_WINDOWS 8

struct kernel_memory {
    int device;
    bool reached_device, reached_import;
    /* The first one. The kernel stops there. */
    enum emu_fault fault;
    uint64_t faulting_address;
    unsigned faulting_size;
    /* The regions that it has reached lately. */
    struct kernel_window {
        uint64_t address, size;
        char *bytes;
    } windows[KERNEL_WINDOWS];
    unsigned windows_opened;
};

/* Notes the fault, and returns NULL. */
char *kernel_fault(struct kernel_memory *memory, uint64_t address, unsigned size);
char *kernel_open_window(struct kernel_memory *memory, uint64_t address, unsigned size);

static inline bool window_holds(const struct kernel_window *window, uint64_t address, unsigned size)
{
    uint64_t offset = address - window->address;
    return offset < window->size && size <= window->size - offset && !(address & (size - 1));
}

/* The bytes at an address, or NULL after a fault. The size is a power of two. */
static inline char *kernel_reach(struct kernel_memory *memory, uint64_t address, unsigned size)
{
    for (const struct kernel_window *window = memory->windows;
         window < memory->windows + KERNEL_WINDOWS; window++)
        if (window_holds(window, address, size))
            return window->bytes + (address - window->address);
    return kernel_open_window(memory, address, size);
}
