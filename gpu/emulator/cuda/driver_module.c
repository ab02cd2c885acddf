/* Modules load, so that a library with kernels starts. Launching one is a limit of the software
 * GPU. */
#include "driver.h"

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    RETURN_IF_ERROR(driver_need_context());
    if (!module || !image)
        return CUDA_ERROR_INVALID_VALUE;
    *module = (CUmodule)image;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
    return cuModuleLoadData(module, image);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    RETURN_IF_ERROR(driver_need_context());
    if (!function || !module || !name)
        return CUDA_ERROR_INVALID_VALUE;
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    RETURN_IF_ERROR(driver_need_context());
    return module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
