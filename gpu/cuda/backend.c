/* CUDA memory, allocated as applications do. The same module runs on hardware and emulated. */
#include "gpu/backend.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A minute in all. */
#define TRIES_FOR_DEVICE 240
#define MICROSECONDS_BETWEEN_TRIES 250000

static int device;
/* Non-blocking, so that reading a result does not wait for copies that the MPI left running. */
static cudaStream_t stream;
static _Thread_local char failure[256];

static bool runtime_ok(cudaError_t error, const char *call)
{
    if (error != cudaSuccess)
        snprintf(failure, sizeof failure, "%s: %s", call, cudaGetErrorString(error));
    return error == cudaSuccess;
}

static bool driver_ok(CUresult result, const char *call)
{
    const char *text = NULL;
    if (result != CUDA_SUCCESS) {
        cuGetErrorString(result, &text);
        snprintf(failure, sizeof failure, "%s: %s", call, text ? text : "unknown error");
    }
    return result == CUDA_SUCCESS;
}

#define RUNTIME(function, ...) runtime_ok(function(__VA_ARGS__), #function)
#define DRIVER(function, ...) driver_ok(function(__VA_ARGS__), #function)

static const char *outcome(bool ok)
{
    return ok ? NULL : failure;
}

static const char *attach_thread(void)
{
    return outcome(RUNTIME(cudaSetDevice, device));
}

static bool describe_version(cudaError_t (*query)(int *), char *text, size_t capacity)
{
    int version = 0;
    bool ok = runtime_ok(query(&version), "the query of a version");
    snprintf(text, capacity, "%d.%d", version / 1000, version % 1000 / 10);
    return ok;
}

static bool is_exclusive(void)
{
    int mode = cudaComputeModeDefault;
    return cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, device) == cudaSuccess &&
           mode == cudaComputeModeExclusiveProcess;
}

/* In exclusive-process mode a device is taken for as long as a dying job has a context on it. */
static bool take_device(void)
{
    cudaError_t error = cudaSetDevice(device);
    if (error != cudaErrorDevicesUnavailable || !is_exclusive())
        return runtime_ok(error, "cudaSetDevice");
    for (int tries = 0; error == cudaErrorDevicesUnavailable && tries < TRIES_FOR_DEVICE; tries++) {
        cudaGetLastError(); /* or the MPI would find it */
        usleep(MICROSECONDS_BETWEEN_TRIES);
        error = cudaSetDevice(device);
    }
    return runtime_ok(error, "the GPU is in exclusive-process mode, so each rank needs its own, or "
                             "the MPS daemon; cudaSetDevice");
}

static const char *start(int number, struct gpu_description *description)
{
    int count = 0;
    if (!RUNTIME(cudaGetDeviceCount, &count))
        return failure;
    if (count == 0)
        return "no CUDA device";
    device = number % count;
    description->count = count;
    description->is_exclusive = is_exclusive();
    return outcome(
        take_device() && RUNTIME(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking) &&
        DRIVER(cuDeviceGetName, description->name, sizeof description->name, device) &&
        RUNTIME(cudaDeviceGetPCIBusId, description->bus, sizeof description->bus, device) &&
        describe_version(cudaDriverGetVersion, description->driver, sizeof description->driver) &&
        describe_version(cudaRuntimeGetVersion, description->runtime, sizeof description->runtime));
}

static bool device_has(CUdevice_attribute attribute)
{
    int value = 0;
    return DRIVER(cuDeviceGetAttribute, &value, attribute, device) && value;
}

static bool offers(enum gpu_allocator allocator)
{
    switch (allocator) {
    case GPU_DEVICE_POOLED: return device_has(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
    case GPU_DEVICE_VIRTUAL:
        return device_has(CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED);
    case GPU_MANAGED: return device_has(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY);
    case GPU_HOST_REGISTERED: return device_has(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED);
    default: return true;
    }
}

static CUmemAllocationProp virtual_properties(void)
{
    /* Without the flag a network adapter cannot register the memory. */
    bool rdma = device_has(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED);
    return (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device},
                                 .allocFlags.gpuDirectRDMACapable = rdma};
}

static bool round_to_granularity(size_t *size)
{
    CUmemAllocationProp properties = virtual_properties();
    size_t step = 1;
    bool ok =
        DRIVER(cuMemGetAllocationGranularity, &step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    *size = (*size + step - 1) / step * step;
    return ok;
}

static bool allocate_virtual(size_t size, void **memory)
{
    CUmemAllocationProp properties = virtual_properties();
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr address = 0;
    bool ok = round_to_granularity(&size) && DRIVER(cuMemCreate, &handle, size, &properties, 0) &&
              DRIVER(cuMemAddressReserve, &address, size, 0, 0, 0) &&
              DRIVER(cuMemMap, address, size, 0, handle, 0) &&
              DRIVER(cuMemSetAccess, address, size, &access, 1) &&
              DRIVER(cuMemRelease, handle); /* the mapping keeps the memory alive */
    *memory = (void *)address;
    return ok;
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    switch (allocator) {
    case GPU_DEVICE: return outcome(RUNTIME(cudaMalloc, memory, size));
    case GPU_DEVICE_POOLED:
        return outcome(RUNTIME(cudaMallocAsync, memory, size, stream) &&
                       RUNTIME(cudaStreamSynchronize, stream));
    case GPU_DEVICE_VIRTUAL: return outcome(allocate_virtual(size, memory));
    case GPU_MANAGED: return outcome(RUNTIME(cudaMallocManaged, memory, size, cudaMemAttachGlobal));
    case GPU_HOST_PINNED: return outcome(RUNTIME(cudaMallocHost, memory, size));
    case GPU_HOST_REGISTERED:
        if (posix_memalign(memory, (size_t)getpagesize(), size) != 0)
            return "out of host memory";
        return outcome(RUNTIME(cudaHostRegister, *memory, size, cudaHostRegisterDefault));
    }
    return "unknown allocator";
}

static const char *release(enum gpu_allocator allocator, size_t size, void *memory)
{
    switch (allocator) {
    case GPU_DEVICE:
    case GPU_MANAGED: return outcome(RUNTIME(cudaFree, memory));
    case GPU_DEVICE_POOLED:
        return outcome(RUNTIME(cudaFreeAsync, memory, stream) &&
                       RUNTIME(cudaStreamSynchronize, stream));
    case GPU_DEVICE_VIRTUAL:
        return outcome(round_to_granularity(&size) &&
                       DRIVER(cuMemUnmap, (CUdeviceptr)memory, size) &&
                       DRIVER(cuMemAddressFree, (CUdeviceptr)memory, size));
    case GPU_HOST_PINNED: return outcome(RUNTIME(cudaFreeHost, memory));
    case GPU_HOST_REGISTERED:
        if (!RUNTIME(cudaHostUnregister, memory))
            return failure;
        free(memory);
        return NULL;
    }
    return "unknown allocator";
}

static const char *copy(void *to, const void *from, size_t size)
{
    return outcome(RUNTIME(cudaMemcpyAsync, to, from, size, cudaMemcpyDefault, stream) &&
                   RUNTIME(cudaStreamSynchronize, stream));
}

static const char *restrictor_of(const void *address)
{
    struct cudaPointerAttributes attributes;
    if (!RUNTIME(cudaPointerGetAttributes, &attributes, address))
        return "";
    switch (attributes.type) {
    case cudaMemoryTypeDevice: return "device";
    case cudaMemoryTypeManaged: return "managed";
    case cudaMemoryTypeHost: return "host";
    default: return "";
    }
}

static const char *lasting_fault(void)
{
    return outcome(RUNTIME(cudaStreamQuery, stream));
}

const struct gpu_backend mpikinds_gpu_backend = {
    start, attach_thread, offers, allocate, release, copy, restrictor_of, lasting_fault,
};
