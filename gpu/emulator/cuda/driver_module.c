/* Modules and launches. */
#include "driver.h"

#define THREADS_PER_MULTIPROCESSOR 2048

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!module || !image)
        return CUDA_ERROR_INVALID_VALUE;
    *module = (CUmodule)emu_load_module(image, false);
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
    return cuModuleLoadData(module, image);
}

/* Machine code is not read, so any name is found. A launch tells whether it can run. */
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!function || !module || !name)
        return CUDA_ERROR_INVALID_VALUE;
    *function = (CUfunction)emu_kernel_named((struct emu_module *)module, name);
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!module)
        return CUDA_ERROR_INVALID_VALUE;
    emu_unload_module((struct emu_module *)module);
    return CUDA_SUCCESS;
}

/* As for a kernel with few registers and no shared memory, which is all that can run here. */
CUresult cuOccupancyMaxPotentialBlockSize(int *least_blocks, int *threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int most_threads)
{
    (void)shared_bytes_for, (void)shared_bytes;
    RETURN_IF_ERROR(driver_need_context());
    if (!least_blocks || !threads || !function || most_threads < 0)
        return CUDA_ERROR_INVALID_VALUE;
    cuDeviceGetAttribute(threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                         driver_current_device());
    cuDeviceGetAttribute(least_blocks, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                         driver_current_device());
    *threads = most_threads && most_threads < *threads ? most_threads : *threads;
    *least_blocks *= THREADS_PER_MULTIPROCESSOR / *threads;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y,
                        unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                        unsigned threads_z, unsigned shared_bytes, CUstream handle,
                        void **arguments, void **extra)
{
    (void)shared_bytes; /* a kernel that uses any is refused */
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_need_context());
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    if (extra)
        return driver_unmodelled("cuLaunchKernel with its arguments in one buffer");
    /* Unlike a copy, a launch needs a stream of the current device. */
    if (!function || driver_device_of_stream(stream) != driver_current_device())
        return CUDA_ERROR_INVALID_HANDLE;
    struct emu_grid grid = {{blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}};
    switch (emu_launch(stream, driver_current_device(), (struct emu_kernel *)function, grid,
                       arguments)) {
    case EMU_LAUNCHED: return CUDA_SUCCESS;
    case EMU_BAD_GRID: return CUDA_ERROR_INVALID_VALUE;
    default: return CUDA_ERROR_NOT_SUPPORTED;
    }
}
