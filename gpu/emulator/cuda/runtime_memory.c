/* The runtime's allocators, copies, pointer query and IPC. */
#include "runtime.h"

#include <string.h>

/*
 * The real runtime looks the driver's functions up, so a library that defines cuMemFree as well as
 * cudaFree sees one call and not two. MPICH would deadlock on the second.
 */
static void *driver_function(const char *name)
{
    void *function = NULL;
    cuGetProcAddress(name, &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, NULL);
    return function;
}

#define DIRECT(name) ((__typeof__(&(name)))driver_function(#name))

/* Unlike the driver, the runtime accepts a request for no bytes. */
static CUresult allocate_nothing(void **pointer)
{
    if (!pointer)
        return CUDA_ERROR_INVALID_VALUE;
    *pointer = NULL;
    return CUDA_SUCCESS;
}

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return THROUGH_DRIVER(size ? DIRECT(cuMemAlloc)((CUdeviceptr *)pointer, size)
                               : allocate_nothing(pointer));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    if (pitch)
        *pitch = 0;
    return THROUGH_DRIVER(
        width && height ? DIRECT(cuMemAllocPitch)((CUdeviceptr *)pointer, pitch, width, height, 4)
                        : allocate_nothing(pointer));
}

/* It returns no error code, so it cannot be one of the stubs. */
struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned int flags)
{
    return THROUGH_DRIVER(size ? DIRECT(cuMemAllocManaged)((CUdeviceptr *)pointer, size, flags)
                               : allocate_nothing(pointer));
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    return THROUGH_DRIVER(size ? DIRECT(cuMemAllocAsync)((CUdeviceptr *)pointer, size, stream)
                               : allocate_nothing(pointer));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned int flags)
{
    return THROUGH_DRIVER(DIRECT(cuMemHostAlloc)(pointer, size, flags));
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFree(void *pointer)
{
    return THROUGH_DRIVER(pointer ? DIRECT(cuMemFree)((CUdeviceptr)pointer) : CUDA_SUCCESS);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    return THROUGH_DRIVER(DIRECT(cuMemFreeAsync)((CUdeviceptr)pointer, stream));
}

cudaError_t cudaFreeHost(void *pointer)
{
    return THROUGH_DRIVER(DIRECT(cuMemFreeHost)(pointer));
}

cudaError_t cudaMemGetInfo(size_t *unused, size_t *total)
{
    return THROUGH_DRIVER(cuMemGetInfo(unused, total));
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned int flags)
{
    return THROUGH_DRIVER(cuMemHostRegister(pointer, size, flags));
}

cudaError_t cudaHostUnregister(void *pointer)
{
    return THROUGH_DRIVER(cuMemHostUnregister(pointer));
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *pointer, unsigned int flags)
{
    return THROUGH_DRIVER(cuMemHostGetDevicePointer((CUdeviceptr *)device_pointer, pointer, flags));
}

/* A direction that contradicts the pointers is undefined, so the pointers decide. */
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind direction)
{
    (void)direction;
    return THROUGH_DRIVER(cuMemcpy((CUdeviceptr)to, (CUdeviceptr)from, size));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind direction,
                            cudaStream_t stream)
{
    (void)direction;
    return THROUGH_DRIVER(cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, size, stream));
}

cudaError_t cudaMemset(void *to, int value, size_t size)
{
    return THROUGH_DRIVER(cuMemsetD8((CUdeviceptr)to, (unsigned char)value, size));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t stream)
{
    return THROUGH_DRIVER(cuMemsetD8Async((CUdeviceptr)to, (unsigned char)value, size, stream));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    if (!attributes)
        return runtime_result(CUDA_ERROR_INVALID_VALUE);
    memset(attributes, 0, sizeof *attributes);
    unsigned int type = 0;
    unsigned int managed = 0;
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *answers[] = {&type, &managed, &attributes->device, &attributes->devicePointer,
                       &attributes->hostPointer};
    cuInit(0);
    CUresult result = cuPointerGetAttributes(5, asked, answers, (CUdeviceptr)pointer);
    if (managed)
        attributes->type = cudaMemoryTypeManaged;
    else if (type == CU_MEMORYTYPE_DEVICE)
        attributes->type = cudaMemoryTypeDevice;
    else if (type == CU_MEMORYTYPE_HOST)
        attributes->type = cudaMemoryTypeHost;
    return runtime_result(result);
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
    return THROUGH_DRIVER(cuIpcGetMemHandle((CUipcMemHandle *)handle, (CUdeviceptr)pointer));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned int flags)
{
    CUipcMemHandle same;
    memcpy(&same, &handle, sizeof same);
    return THROUGH_DRIVER(cuIpcOpenMemHandle((CUdeviceptr *)pointer, same, flags));
}

cudaError_t cudaIpcCloseMemHandle(void *pointer)
{
    return THROUGH_DRIVER(cuIpcCloseMemHandle((CUdeviceptr)pointer));
}
