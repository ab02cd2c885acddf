#include "allocator.h"

#include "gpu/gpu.h"
#include "grammar.h"
#include "harness/base/text.h"
#include "vendors.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum restrictor { DEVICE, MIGRATING, PINNED };

/* A vendor has the default ones, and those that its row of spec/vendors.tsv names. */
static const struct {
    const char *name;
    enum restrictor restrictor;
    enum gpu_allocator allocator;
} of_gpus[] = {
    {"default", DEVICE, GPU_DEVICE},         {"pool", DEVICE, GPU_DEVICE_POOLED},
    {"virtual", DEVICE, GPU_DEVICE_VIRTUAL}, {"mappings", DEVICE, GPU_DEVICE_MAPPINGS},
    {"pitched", DEVICE, GPU_DEVICE_PITCHED}, {"default", MIGRATING, GPU_MANAGED},
    {"default", PINNED, GPU_HOST_PINNED},    {"registered", PINNED, GPU_HOST_REGISTERED},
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
        const char *rest = vendor->restrictors;
        enum restrictor restrictor = DEVICE;
        for (char *name; (name = kinds_next(&rest)); free(name), restrictor++)
            for (size_t i = 0; i < LENGTH(of_gpus); i++)
                if (of_gpus[i].restrictor == restrictor &&
                    (strcmp(of_gpus[i].name, "default") == 0 ||
                     kinds_list(vendor->allocators, of_gpus[i].name)))
                    add((struct allocator){formatted("%s:%s", vendor->name, name), of_gpus[i].name,
                                           FROM_GPU, of_gpus[i].allocator, restrictor == DEVICE});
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
