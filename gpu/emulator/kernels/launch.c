/* A launch is work on a stream, and finishes as late as a copy does. */
#include "kernel.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_THREADS_PER_BLOCK 1024
/* Some seconds. A thread that takes more is most likely waiting for the host. */
#define MAX_BRANCHES_PER_THREAD (1U << 28)

struct launch {
    const struct emu_kernel *kernel;
    int device;
    struct emu_grid grid;
    _Alignas(16) char parameters[PTX_MAX_PARAMETER_BYTES];
};

static _Atomic enum emu_fault lasting_fault;

enum emu_fault emu_lasting_fault(void)
{
    return lasting_fault;
}

static void report_fault(const struct launch *launch, const struct kernel_memory *memory)
{
    fprintf(stderr, "mpikinds software GPU: the kernel %s accessed %u bytes at %#" PRIx64 ", %s\n",
            launch->kernel->name, memory->faulting_size, memory->faulting_address,
            memory->fault == EMU_MISALIGNED_ADDRESS ? "which is not aligned"
                                                    : "which its GPU cannot reach");
    lasting_fault = memory->fault;
}

static void run(const void *data)
{
    const struct launch *launch = data;
    const struct emu_kernel *kernel = launch->kernel;
    struct kernel_memory memory = {launch->device};
    if (lasting_fault)
        return;
    if (kernel->method == MODELLED)
        yaksa_run(kernel->model, launch->grid, launch->parameters, &memory);
    else if (!ptx_run(kernel->program, launch->grid, launch->parameters, &memory,
                      MAX_BRANCHES_PER_THREAD))
        emu_report_limit(EMULATOR_KERNEL, "one that does not end by itself");
    emu_counts.copies += memory.reached_device;
    emu_counts.ipc_copies += memory.reached_import;
    if (memory.fault)
        report_fault(launch, &memory);
}

static bool is_valid(struct emu_grid grid)
{
    static const struct emu_grid largest = {{INT32_MAX, 65535, 65535}, {1024, 1024, 64}};
    for (int i = 0; i < 3; i++)
        if (grid.blocks[i] - 1 >= largest.blocks[i] || grid.threads[i] - 1 >= largest.threads[i])
            return false;
    return grid.threads[0] * grid.threads[1] * grid.threads[2] <= MAX_THREADS_PER_BLOCK;
}

/* Returns the bytes that they take. */
static size_t read_arguments(struct launch *launch, void *const *arguments)
{
    const struct emu_kernel *kernel = launch->kernel;
    if (kernel->method == INTERPRETED)
        return ptx_read_arguments(kernel->program, arguments, launch->parameters);
    for (size_t i = 0; i < YAKSA_ARGUMENTS; i++)
        memcpy(launch->parameters + i * sizeof(uint64_t), arguments[i], sizeof(uint64_t));
    return YAKSA_ARGUMENTS * sizeof(uint64_t);
}

enum emu_launch_result emu_launch(struct emu_stream *stream, int device, struct emu_kernel *kernel,
                                  struct emu_grid grid, void *const *arguments)
{
    if (!is_valid(grid))
        return EMU_BAD_GRID;
    prepare_kernel(kernel);
    if (kernel->method == REFUSED) {
        emu_report_limit(EMULATOR_KERNEL, kernel->refusal);
        return EMU_CANNOT_RUN;
    }
    struct launch launch = {kernel, device, grid};
    size_t size = offsetof(struct launch, parameters) + read_arguments(&launch, arguments);
    emu_queue_task(stream, run, &launch, size);
    emu_counts.interpreted_kernels += kernel->method == INTERPRETED;
    emu_counts.modelled_kernels += kernel->method == MODELLED;
    return EMU_LAUNCHED;
}
