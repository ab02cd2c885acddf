#include "allocator.h"

#include "gpu/gpu.h"
#include "grammar.h"
#include "harness/base/text.h"
#include "vendors.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

/* A vendor has those whose restrictor and name are in its row of spec/vendors.tsv. */
static const struct allocator of_gpus[] = {
    {"device", "default", FROM_GPU, GPU_DEVICE, .on_device = true},
    {"device", "pool", FROM_GPU, GPU_DEVICE_POOLED, .on_device = true},
    {"device", "virtual", FROM_GPU, GPU_DEVICE_VIRTUAL, .on_device = true},
    {"managed", "default", FROM_GPU, GPU_MANAGED, .on_device = false},
    {"host", "default", FROM_GPU, GPU_HOST_PINNED, .on_device = false},
    {"host", "registered", FROM_GPU, GPU_HOST_REGISTERED, .on_device = false},
};

struct allocator *allocators;
size_t allocator_count;

static void add(struct allocator allocator)
{
    allocators = grown(allocators, allocator_count, sizeof allocator);
    allocators[allocator_count++] = allocator;
}

__attribute__((constructor)) static void list_allocators(void)
{
    add((struct allocator){"system", "default", .source = FROM_MALLOC});
    add((struct allocator){"mpi:alloc_mem", "default", .source = FROM_MPI});
    for (const struct vendor *vendor = vendors; vendor->name; vendor++) {
        for (size_t i = 0; i < LENGTH(of_gpus); i++) {
            struct allocator allocator = of_gpus[i];
            if (!kinds_list(vendor->restrictors, allocator.kind) ||
                (strcmp(allocator.name, "default") != 0 &&
                 !kinds_list(vendor->allocators, allocator.name)))
                continue;
            allocator.kind = formatted("%s:%s", vendor->name, allocator.kind);
            add(allocator);
        }
    }
}

const struct allocator *allocator_for(const char *kind, const char *name)
{
    for (size_t i = 0; i < allocator_count; i++)
        if (strcmp(allocators[i].kind, kind) == 0 && strcmp(allocators[i].name, name) == 0)
            return &allocators[i];
    return NULL;
}

bool is_host_or_device(const struct allocator *allocator)
{
    return allocator->source == FROM_MALLOC ||
           (allocator->on_device && allocator->gpu_allocator == GPU_DEVICE);
}

bool allocator_works(const struct allocator *allocator)
{
    return allocator->source != FROM_GPU || (gpu && gpu->offers(allocator->gpu_allocator));
}

const char *allocator_get(const struct allocator *allocator, size_t size, void **memory)
{
    switch (allocator->source) {
    case FROM_GPU: return gpu->allocate(allocator->gpu_allocator, size, memory);
    case FROM_MPI:
        return MPI_Alloc_mem((MPI_Aint)size, MPI_INFO_NULL, memory) ? "MPI_Alloc_mem failed" : NULL;
    default: return (*memory = malloc(size)) ? NULL : "out of memory";
    }
}

const char *allocator_put(const struct allocator *allocator, size_t size, void *memory)
{
    switch (allocator->source) {
    case FROM_GPU: return gpu->release(allocator->gpu_allocator, size, memory);
    case FROM_MPI: return MPI_Free_mem(memory) ? "MPI_Free_mem failed" : NULL;
    default: free(memory); return NULL;
    }
}

const char *allocator_copy(const struct allocator *allocator, void *to, const void *from,
                           size_t size)
{
    if (allocator->source == FROM_GPU)
        return gpu->copy(to, from, size);
    memcpy(to, from, size);
    return NULL;
}
