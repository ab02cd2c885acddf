/* The one device, errors and streams. */
#include "hip.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local hipError_t last_error;

static void start(void)
{
    hsa_init();
}

void hip_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

hipError_t hip_result(hipError_t error)
{
    if (error != hipSuccess && error != hipErrorNotReady)
        last_error = error;
    return error;
}

hipError_t hip_unmodelled(const char *call)
{
    emu_report_limit(strstr(call, "Launch") ? EMULATOR_KERNEL : EMULATOR_UNMODELLED, call);
    return hip_result(hipErrorNotSupported);
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorNotSupported: return "operation not supported";
    default: return "unknown error";
    }
}

static hipError_t answer(int *place, int value)
{
    hip_enter();
    if (place)
        *place = value;
    return valid_if(place);
}

hipError_t hipGetDeviceCount(int *count)
{
    return answer(count, 1);
}

hipError_t hipGetDevice(int *device)
{
    return answer(device, 0);
}

hipError_t hipDriverGetVersion(int *version)
{
    return answer(version, HIP_VERSION);
}

hipError_t hipRuntimeGetVersion(int *version)
{
    return answer(version, HIP_VERSION);
}

hipError_t hipSetDevice(int device)
{
    hip_enter();
    return hip_result(device == 0 ? hipSuccess : hipErrorInvalidDevice);
}

static hipError_t answer_text(char *text, int capacity, int device, const char *value)
{
    if (device != 0)
        return hip_result(hipErrorInvalidDevice);
    return valid_if(text && capacity > 0 && snprintf(text, (size_t)capacity, "%s", value) >= 0);
}

hipError_t hipDeviceGetName(char *name, int capacity, hipDevice_t device)
{
    return answer_text(name, capacity, device, DEVICE_NAME);
}

hipError_t hipDeviceGetPCIBusId(char *id, int capacity, int device)
{
    char bus[16];
    snprintf(bus, sizeof bus, "0000:%02x:00.0", DEVICE_BUS);
    return answer_text(id, capacity, device, bus);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device)
{
    if (device != 0)
        return hip_result(hipErrorInvalidDevice);
    switch (attribute) {
    case hipDeviceAttributeManagedMemory:
    case hipDeviceAttributeCanMapHostMemory:
    case hipDeviceAttributeIsLargeBar: return answer(value, 1);
    default: return hip_unmodelled("an attribute of hipDeviceGetAttribute");
    }
}

/* NULL if there is no such stream. */
static struct emu_stream *stream_of(hipStream_t handle)
{
    return !handle                 ? emu_default_stream()
           : emu_is_stream(handle) ? (struct emu_stream *)handle
                                   : NULL;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *handle, unsigned int flags)
{
    EMU_LOCKED;
    if (!handle || flags & ~(unsigned)hipStreamNonBlocking)
        return valid_if(false);
    *handle = (hipStream_t)emu_create_stream(flags == hipStreamDefault);
    return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t *handle)
{
    return hipStreamCreateWithFlags(handle, hipStreamDefault);
}

hipError_t hipStreamDestroy(hipStream_t handle)
{
    EMU_LOCKED;
    if (!handle || !stream_of(handle))
        return hip_result(hipErrorInvalidHandle);
    emu_destroy_stream(stream_of(handle));
    return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t handle)
{
    EMU_LOCKED;
    if (!stream_of(handle))
        return hip_result(hipErrorInvalidHandle);
    return emu_poll(emu_mark(stream_of(handle))) ? hipSuccess : hipErrorNotReady;
}

hipError_t hipStreamSynchronize(hipStream_t handle)
{
    EMU_LOCKED;
    if (!stream_of(handle))
        return hip_result(hipErrorInvalidHandle);
    emu_wait(emu_mark(stream_of(handle)));
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    EMU_LOCKED;
    emu_wait_for_device();
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t handle)
{
    EMU_LOCKED;
    (void)kind; /* the pointers say where they are */
    if (!stream_of(handle))
        return hip_result(hipErrorInvalidHandle);
    return valid_if(emu_queue_copy(stream_of(handle), to, from, size));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    hipError_t error = hipMemcpyAsync(to, from, size, kind, NULL);
    return error == hipSuccess ? hipStreamSynchronize(NULL) : error;
}
