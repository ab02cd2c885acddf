/* CUDA memory, allocated as applications do. The same module runs on hardware and emulated. */
#include "gpu/backend.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ALIGNMENT 256 /* that of cudaMalloc */
#define ROW_BYTES 256
/* A minute in all. */
#define TRIES_FOR_DEVICE 240
#define MICROSECONDS_BETWEEN_TRIES 250000

static int device, device_count;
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

static const char *use_device(int distance)
{
    return outcome(RUNTIME(cudaSetDevice, (device + distance) % device_count));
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
    description->count = device_count = count;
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
    case GPU_DEVICE_MAPPINGS:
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

/* Where a buffer lies in a range of equal mappings. With two, their border is in its middle. */
struct range {
    size_t mappings, each, lead;
};

static bool plan_range(enum gpu_allocator allocator, size_t size, struct range *range)
{
    bool has_two = allocator == GPU_DEVICE_MAPPINGS;
    size_t in_first = has_two ? (size / 2 + ALIGNMENT) / ALIGNMENT * ALIGNMENT : size;
    *range = (struct range){has_two ? 2 : 1, in_first};
    bool ok = round_to_granularity(&range->each);
    range->lead = has_two ? range->each - in_first : 0;
    return ok;
}

static bool map_new_memory(CUdeviceptr address, size_t size)
{
    CUmemAllocationProp properties = virtual_properties();
    CUmemGenericAllocationHandle handle = 0;
    return DRIVER(cuMemCreate, &handle, size, &properties, 0) &&
           DRIVER(cuMemMap, address, size, 0, handle, 0) &&
           DRIVER(cuMemRelease, handle); /* the mapping keeps the memory alive */
}

static bool allocate_virtual(enum gpu_allocator allocator, size_t size, void **memory)
{
    CUmemAccessDesc access = {virtual_properties().location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    struct range range;
    CUdeviceptr start = 0;
    bool ok = plan_range(allocator, size, &range) &&
              DRIVER(cuMemAddressReserve, &start, range.mappings * range.each, 0, 0, 0);
    for (size_t i = 0; i < range.mappings && ok; i++)
        ok = map_new_memory(start + i * range.each, range.each);
    *memory = (void *)(start + range.lead);
    return ok && DRIVER(cuMemSetAccess, start, range.mappings * range.each, &access, 1);
}

static bool release_virtual(enum gpu_allocator allocator, size_t size, void *memory)
{
    struct range range;
    bool ok = plan_range(allocator, size, &range);
    CUdeviceptr start = (CUdeviceptr)memory - range.lead;
    for (size_t i = 0; i < range.mappings && ok; i++)
        ok = DRIVER(cuMemUnmap, start + i * range.each, range.each);
    return ok && DRIVER(cuMemAddressFree, start, range.mappings * range.each);
}

/* The rows are narrow, so that the buffer starts past the array's width times its height. */
static bool allocate_pitched(size_t size, void **memory)
{
    size_t height = 2 * (size / ROW_BYTES + 1);
    size_t pitch = 1;
    char *array = NULL;
    if (!RUNTIME(cudaMallocPitch, (void **)&array, &pitch, ROW_BYTES, height))
        return false;
    *memory = array + (height - (size + pitch - 1) / pitch) * pitch;
    return true;
}

static bool release_pitched(void *memory)
{
    CUdeviceptr array = 0;
    return DRIVER(cuMemGetAddressRange, &array, NULL, (CUdeviceptr)memory) &&
           RUNTIME(cudaFree, (void *)array);
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    switch (allocator) {
    case GPU_DEVICE: return outcome(RUNTIME(cudaMalloc, memory, size));
    case GPU_DEVICE_POOLED:
        return outcome(RUNTIME(cudaMallocAsync, memory, size, stream) &&
                       RUNTIME(cudaStreamSynchronize, stream));
    case GPU_DEVICE_VIRTUAL:
    case GPU_DEVICE_MAPPINGS: return outcome(allocate_virtual(allocator, size, memory));
    case GPU_DEVICE_PITCHED: return outcome(allocate_pitched(size, memory));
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
    case GPU_DEVICE_MAPPINGS: return outcome(release_virtual(allocator, size, memory));
    case GPU_DEVICE_PITCHED: return outcome(release_pitched(memory));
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
    start, use_device, offers, allocate, release, copy, restrictor_of, lasting_fault,
};
