/*
 * Launches, and what nvcc's generated code calls to register kernels as a library is loaded.
 * Arguments that are not needed are left out.
 */
#include "gpu/emulator/kernels/kernels.h"
#include "runtime.h"

static _Thread_local struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
} pushed;

static CUfunction function_of(const void *stub)
{
    EMU_LOCKED;
    return (CUfunction)emu_registered_kernel(stub);
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    return THROUGH_DRIVER(cuLaunchKernel(function_of(stub), grid.x, grid.y, grid.z, block.x,
                                         block.y, block.z, (unsigned)shared_bytes, stream,
                                         arguments, NULL));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the vendor's. */

struct fatbin_wrapper {
    int magic, version;
    const void *image;
};

struct emu_module *__cudaRegisterFatBinary(const struct fatbin_wrapper *wrapper)
{
    EMU_LOCKED;
    return emu_load_module(wrapper->image, true);
}

void __cudaRegisterFunction(struct emu_module *module, const void *stub, const char *unused,
                            const char *name)
{
    (void)unused;
    EMU_LOCKED;
    emu_register_kernel(module, stub, name);
}

void __cudaUnregisterFatBinary(struct emu_module *module)
{
    EMU_LOCKED;
    emu_unload_module(module);
}

void __cudaRegisterFatBinaryEnd(void)
{
}

/* A kernel that uses such a variable is refused. */
void __cudaRegisterVar(void)
{
}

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

/* CUDA 13 launches by such a handle, which here is the stub itself. */
cudaError_t __cudaGetKernel(void **kernel, void *stub)
{
    *kernel = stub;
    return cudaSuccess;
}

__typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));

/* NOLINTEND(bugprone-reserved-identifier) */
