#include "gpu.h"

#include "harness/base/install.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct gpu_backend *gpu;

/* `gpu` is the vendor's backend, with three operations that also keep count. */
static struct gpu_backend vendors, counting;
static const struct emulator_control *emulator;
static _Atomic size_t bytes_held;
static _Atomic uint64_t own_copies;
static bool uses_next;

const char *gpu_attach_thread(void)
{
    return gpu ? vendors.use_device(uses_next) : NULL;
}

static const char *move_to(int distance)
{
    return uses_next ? vendors.use_device(distance) : NULL;
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    bytes_held += size;
    const char *failure = move_to(0);
    failure = failure ? failure : vendors.allocate(allocator, size, memory);
    return failure ? failure : move_to(1);
}

static const char *release(enum gpu_allocator allocator, size_t size, void *memory)
{
    bytes_held -= size;
    const char *failure = move_to(0);
    failure = failure ? failure : vendors.release(allocator, size, memory);
    return failure ? failure : move_to(1);
}

static const char *copy(void *to, const void *from, size_t size)
{
    uint64_t before = emulator ? emulator->counts().copies : 0;
    const char *failure = vendors.copy(to, from, size);
    own_copies += emulator && emulator->counts().copies > before;
    return failure;
}

size_t gpu_bytes_held(void)
{
    return bytes_held;
}

struct emulator_counts gpu_counts_of_others(void)
{
    struct emulator_counts counts = emulator ? emulator->counts() : (struct emulator_counts){0};
    counts.copies -= own_copies;
    return counts;
}

/* The device is picked before MPI_Init, so only the launcher can tell. One launcher may run inside
 * another, whose variables its ranks inherit, so the outer ones come last. */
int gpu_local_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "MV2_COMM_WORLD_LOCAL_RANK",  "PALS_LOCAL_RANKID",
                                            "FLUX_TASK_LOCAL_ID",         "SLURM_LOCALID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (value)
            return (int)(strtoul(value, NULL, 10) & 0xffff);
    }
    return 0;
}

const char *gpu_start(const char *vendor, struct gpu_setup setup,
                      struct gpu_description *description)
{
    char name[64];
    snprintf(name, sizeof name, "lib/mpikinds/backend-%s.so", vendor);
    char *path = installed_path(name);
    bool built = access(path, F_OK) == 0;
    void *module =
        built ? dlopen(path, RTLD_NOW | (setup.runtime_first ? RTLD_DEEPBIND : 0)) : NULL;
    free(path);
    if (!built)
        return "this build of mpikinds has no backend for it";
    const struct gpu_backend *backend = module ? dlsym(module, GPU_BACKEND_SYMBOL) : NULL;
    if (!backend)
        return dlerror();
    const char *failure = backend->start(setup.number, description);
    if (failure)
        return failure;
    counting = vendors = *backend;
    counting.allocate = allocate;
    counting.release = release;
    counting.copy = copy;
    emulator = gpu_emulator();
    uses_next = setup.uses_next;
    gpu = &counting;
    return move_to(1);
}

const struct emulator_control *gpu_emulator(void)
{
    /* By name, as it may have come in behind the backend, where a global look-up misses it. */
    void *core = dlopen("libmpikinds-emulator.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return core ? dlsym(core, EMULATOR_CONTROL_SYMBOL) : NULL;
}
