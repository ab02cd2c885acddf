/* Copies and fills. With unified addressing the pointers decide the direction. */
#include "driver.h"

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream handle)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return emu_queue_copy(stream, (void *)to, (void *)from, size) ? CUDA_SUCCESS
                                                                  : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    RETURN_IF_ERROR(cuMemcpyAsync(to, from, size, NULL));
    return cuStreamSynchronize(NULL);
}

/* The side that a directed copy calls "device" must be memory that the driver knows. */
static CUresult need_known(CUdeviceptr pointer, size_t size)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    return size == 0 || emu_region_at((void *)pointer) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream handle)
{
    RETURN_IF_ERROR(need_known(to, size));
    return cuMemcpyAsync(to, (CUdeviceptr)from, size, handle);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream handle)
{
    RETURN_IF_ERROR(need_known(from, size));
    return cuMemcpyAsync((CUdeviceptr)to, from, size, handle);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream handle)
{
    RETURN_IF_ERROR(need_known(to, size));
    return cuMemcpyDtoHAsync((void *)to, from, size, handle);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    RETURN_IF_ERROR(cuMemcpyHtoDAsync(to, from, size, NULL));
    return cuStreamSynchronize(NULL);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    RETURN_IF_ERROR(cuMemcpyDtoHAsync(to, from, size, NULL));
    return cuStreamSynchronize(NULL);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    RETURN_IF_ERROR(cuMemcpyDtoDAsync(to, from, size, NULL));
    return cuStreamSynchronize(NULL);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream handle)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return emu_queue_fill(stream, (void *)to, value, size) ? CUDA_SUCCESS
                                                           : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t size)
{
    RETURN_IF_ERROR(cuMemsetD8Async(to, value, size, NULL));
    return cuStreamSynchronize(NULL);
}
