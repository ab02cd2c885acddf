/*
 * What nvcc's generated code calls. A library may register its kernels when it is loaded;
 * launching one is a limit of the software GPU. Arguments that are not needed are left out.
 */
#include "runtime.h"

static _Thread_local struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
} pushed;

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the vendor's. */

void **__cudaRegisterFatBinary(void *binary)
{
    return binary;
}

static void registered(void)
{
}

#define REGISTRATION(name) void name(void) __attribute__((alias("registered")))
REGISTRATION(__cudaRegisterFatBinaryEnd);
REGISTRATION(__cudaUnregisterFatBinary);
REGISTRATION(__cudaRegisterFunction);
REGISTRATION(__cudaRegisterVar);

char __cudaInitModule(void)
{
    runtime_unmodelled("__cudaInitModule");
    return 0;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream)
{
    pushed = (struct configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void **stream)
{
    *grid = pushed.grid;
    *block = pushed.block;
    *shared_bytes = pushed.shared_bytes;
    *stream = pushed.stream;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(void **kernel, void *function)
{
    *kernel = function;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void)
{
    return runtime_unmodelled("cudaLaunchKernel");
}

/* NOLINTEND(bugprone-reserved-identifier) */
