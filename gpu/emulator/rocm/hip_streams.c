/* Streams, events and copies. Streams and events belong to the device that was current. */
#include "hip.h"

#include <stdlib.h>

struct ihipEvent_t {
    int device;
    struct emu_marker marker;
};

struct emu_stream *hip_stream(hipStream_t handle)
{
    return !handle                 ? emu_default_stream()
           : emu_is_stream(handle) ? (struct emu_stream *)handle
                                   : NULL;
}

int hip_device_of_stream(const struct emu_stream *stream)
{
    return stream == emu_default_stream() ? hip_current_device() : (int)emu_stream_owner(stream);
}

/* What a wait or a query returns. */
static hipError_t state_if(bool is_done)
{
    return hip_result(emu_lasting_fault() ? hipErrorIllegalAddress
                      : is_done           ? hipSuccess
                                          : hipErrorNotReady);
}

hipError_t hipStreamCreateWithFlags(hipStream_t *handle, unsigned int flags)
{
    HIP_ENTRY;
    if (!handle || flags & ~(unsigned)hipStreamNonBlocking)
        return valid_if(false);
    struct emu_stream *stream = emu_create_stream(flags == hipStreamDefault);
    emu_set_stream_owner(stream, (uint64_t)hip_current_device());
    *handle = (hipStream_t)stream;
    return hipSuccess;
}

hipError_t hipStreamCreate(hipStream_t *handle)
{
    return hipStreamCreateWithFlags(handle, hipStreamDefault);
}

hipError_t hipStreamDestroy(hipStream_t handle)
{
    HIP_ENTRY;
    if (!handle || !hip_stream(handle))
        return hip_result(hipErrorInvalidHandle);
    emu_destroy_stream(hip_stream(handle));
    return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t handle)
{
    HIP_ENTRY;
    if (!hip_stream(handle))
        return hip_result(hipErrorInvalidHandle);
    return state_if(emu_poll(emu_mark(hip_stream(handle))));
}

hipError_t hipStreamSynchronize(hipStream_t handle)
{
    HIP_ENTRY;
    if (!hip_stream(handle))
        return hip_result(hipErrorInvalidHandle);
    emu_wait(emu_mark(hip_stream(handle)));
    return state_if(true);
}

hipError_t hipDeviceSynchronize(void)
{
    HIP_ENTRY;
    emu_wait_for_device();
    return state_if(true);
}

/* Nobody may poll again once a callback is queued, so the stream runs up to it now. */
hipError_t hipStreamAddCallback(hipStream_t handle, hipStreamCallback_t callback, void *argument,
                                unsigned int flags)
{
    if (!callback || flags)
        return valid_if(false);
    hipError_t error = hipStreamSynchronize(handle);
    if (error == hipSuccess)
        callback(handle, hipSuccess, argument);
    return error;
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t handle)
{
    (void)kind; /* the pointers say where they are */
    HIP_ENTRY;
    if (!hip_stream(handle))
        return hip_result(hipErrorInvalidHandle);
    return valid_if(emu_queue_copy(hip_stream(handle), to, from, size));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind)
{
    hipError_t error = hipMemcpyAsync(to, from, size, kind, NULL);
    return error == hipSuccess ? hipStreamSynchronize(NULL) : error;
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    HIP_ENTRY;
    if (!event)
        return valid_if(false);
    if (flags & hipEventInterprocess)
        return hip_unmodelled("an event that processes share");
    *event = emu_new(sizeof **event);
    (*event)->device = hip_current_device();
    return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    hipError_t error = event ? hipSuccess : hipErrorInvalidHandle;
    free(event);
    return hip_result(error);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t handle)
{
    HIP_ENTRY;
    struct emu_stream *stream = hip_stream(handle);
    if (!event || !stream || event->device != hip_device_of_stream(stream))
        return hip_result(hipErrorInvalidHandle);
    event->marker = emu_mark(stream);
    return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event)
{
    HIP_ENTRY;
    return event ? state_if(emu_poll(event->marker)) : hip_result(hipErrorInvalidHandle);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    HIP_ENTRY;
    if (!event)
        return hip_result(hipErrorInvalidHandle);
    emu_wait(event->marker);
    return state_if(true);
}

hipError_t hipStreamWaitEvent(hipStream_t handle, hipEvent_t event, unsigned int flags)
{
    HIP_ENTRY;
    if (!hip_stream(handle))
        return hip_result(hipErrorInvalidHandle);
    return flags ? valid_if(false) : hipEventSynchronize(event);
}
