/* The memory kinds that the suite can allocate. To add one, add a row in allocator.c. */
#pragma once

#include "gpu/backend.h"

struct allocator {
    const char *kind;
    const char *name; /* "default" for the kind's usual one */
    enum { FROM_MALLOC, FROM_MPI, FROM_GPU } source;
    enum gpu_allocator gpu_allocator;
    bool on_device; /* the suite reaches it only through copies */
};

extern struct allocator *allocators;
extern size_t allocator_count;

/* NULL if the kind has no allocator of that name. */
const struct allocator *allocator_for(const char *kind, const char *name);
/* The usual allocator of system memory or of a device's. */
bool is_host_or_device(const struct allocator *allocator);
/* False if this machine's GPU lacks it. */
bool allocator_works(const struct allocator *allocator);

/* These return NULL, or what failed. */
const char *allocator_get(const struct allocator *allocator, size_t size, void **memory);
const char *allocator_put(const struct allocator *allocator, size_t size, void *memory);
/* Copies to or from the allocator's memory, as an application that uses that kind would. */
const char *allocator_copy(const struct allocator *allocator, void *to, const void *from,
                           size_t size);
