/* ROCm memory, allocated as applications do. The same module runs on hardware and emulated. */
#include "gpu/backend.h"
#include "hip_versions.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int device, device_count;
/* Non-blocking, so that reading a result does not wait for copies that the MPI left running. */
static hipStream_t stream;
static _Thread_local char failure[256];

static bool hip_ok(hipError_t error, const char *call)
{
    if (error != hipSuccess)
        snprintf(failure, sizeof failure, "%s: %s", call, hipGetErrorString(error));
    return error == hipSuccess;
}

#define HIP(function, ...) hip_ok(function(__VA_ARGS__), #function)

static const char *outcome(bool ok)
{
    return ok ? NULL : failure;
}

static const char *use_device(int distance)
{
    return outcome(HIP(hipSetDevice, (device + distance) % device_count));
}

static bool describe_version(hipError_t (*query)(int *), char *text, size_t capacity)
{
    int version = 0;
    bool ok = hip_ok(query(&version), "the query of a version");
    snprintf(text, capacity, "%d.%d", version / 10000000, version / 100000 % 100);
    return ok;
}

static const char *start(int number, struct gpu_description *description)
{
    int count = 0;
    hipError_t error = hipGetDeviceCount(&count);
    if (error == hipErrorNoDevice || (error == hipSuccess && count == 0))
        return "the HIP runtime finds no device";
    if (!hip_ok(error, "hipGetDeviceCount"))
        return failure;
    device = number % count;
    description->count = device_count = count;
    return outcome(
        HIP(hipSetDevice, device) && HIP(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking) &&
        HIP(hipDeviceGetName, description->name, sizeof description->name, device) &&
        HIP(hipDeviceGetPCIBusId, description->bus, sizeof description->bus, device) &&
        describe_version(hipDriverGetVersion, description->driver, sizeof description->driver) &&
        describe_version(hipRuntimeGetVersion, description->runtime, sizeof description->runtime));
}

static bool offers(enum gpu_allocator allocator)
{
    int managed = 0;
    if (allocator == GPU_MANAGED)
        return HIP(hipDeviceGetAttribute, &managed, hipDeviceAttributeManagedMemory, device) &&
               managed;
    return allocator == GPU_DEVICE || allocator == GPU_HOST_PINNED ||
           allocator == GPU_HOST_REGISTERED;
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    switch (allocator) {
    case GPU_DEVICE: return outcome(HIP(hipMalloc, memory, size));
    case GPU_MANAGED: return outcome(HIP(hipMallocManaged, memory, size, hipMemAttachGlobal));
    case GPU_HOST_PINNED: return outcome(HIP(hipHostMalloc, memory, size, hipHostMallocDefault));
    case GPU_HOST_REGISTERED:
        if (posix_memalign(memory, (size_t)getpagesize(), size) != 0)
            return "out of host memory";
        return outcome(HIP(hipHostRegister, *memory, size, hipHostRegisterDefault));
    default: return "unknown allocator";
    }
}

static const char *release(enum gpu_allocator allocator, size_t size, void *memory)
{
    (void)size;
    if (allocator != GPU_HOST_REGISTERED)
        return outcome(allocator == GPU_HOST_PINNED ? HIP(hipHostFree, memory)
                                                    : HIP(hipFree, memory));
    if (!HIP(hipHostUnregister, memory))
        return failure;
    free(memory);
    return NULL;
}

static const char *copy(void *to, const void *from, size_t size)
{
    return outcome(HIP(hipMemcpyAsync, to, from, size, hipMemcpyDefault, stream) &&
                   HIP(hipStreamSynchronize, stream));
}

static const char *restrictor_of(const void *address)
{
    hipPointerAttribute_t attributes;
    if (!HIP(hipPointerGetAttributes, &attributes, address))
        return "";
    if (attributes.isManaged)
        return "managed";
    return attributes.MEMORY_TYPE == hipMemoryTypeDevice ? "device"
           : attributes.MEMORY_TYPE == hipMemoryTypeHost ? "host"
                                                         : "";
}

static const char *lasting_fault(void)
{
    return outcome(HIP(hipStreamQuery, stream));
}

const struct gpu_backend mpikinds_gpu_backend = {
    start, use_device, offers, allocate, release, copy, restrictor_of, lasting_fault,
};
