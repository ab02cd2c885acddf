/* The operations that a GPU vendor's backend offers. Each backend is a loadable module. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define GPU_BACKEND_SYMBOL "mpikinds_gpu_backend"

enum gpu_allocator {
    GPU_DEVICE,
    GPU_DEVICE_POOLED,   /* stream-ordered, as cudaMallocAsync */
    GPU_DEVICE_VIRTUAL,  /* created and mapped in steps, as cuMemCreate */
    GPU_DEVICE_MAPPINGS, /* the same, across the border between two mappings */
    GPU_DEVICE_PITCHED,  /* the last rows of an array with padding, as cudaMallocPitch */
    GPU_MANAGED,
    GPU_HOST_PINNED,
    GPU_HOST_REGISTERED,
};

struct gpu_description {
    char name[256];
    char bus[32];                 /* its PCI address */
    char driver[32], runtime[32]; /* versions */
    int count;                    /* of the GPUs that the process sees */
    bool is_exclusive;            /* only one process at a time can use it */
};

/* Operations return NULL, or a text that says what failed and lasts until the next one. */
struct gpu_backend {
    /* Picks the device of that number for this process, counting round if there are fewer. */
    const char *(*start)(int number, struct gpu_description *description);
    /* Makes a device the calling thread's: that one for 0, the next for 1. */
    const char *(*use_device)(int distance);
    bool (*offers)(enum gpu_allocator allocator);
    const char *(*allocate)(enum gpu_allocator allocator, size_t size, void **memory);
    const char *(*release)(enum gpu_allocator allocator, size_t size, void *memory);
    /* Between any two kinds of memory. Finishes before it returns, and waits for no other work. */
    const char *(*copy)(void *to, const void *from, size_t size);
    /* The restrictor of its kind, such as "device", for memory that the runtime knows, else "". */
    const char *(*restrictor_of)(const void *address);
    /* An error that has put the device out of use for this process, such as a kernel's fault. */
    const char *(*lasting_fault)(void);
};
