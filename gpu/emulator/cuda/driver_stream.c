/* Streams and events. Each belongs to the context that was current when it was created. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct CUevent_st {
    uint64_t context_id;
    unsigned int flags;
    struct emu_marker marker;
};

static CUresult need_alive(uint64_t context_id)
{
    EMU_LOCKED;
    return driver_context_with_id(context_id) ? driver_need_no_fault()
                                              : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static uint64_t context_id_of(const struct emu_stream *stream)
{
    return stream == emu_default_stream() ? driver_current_context_id() : emu_stream_owner(stream);
}

CUdevice driver_device_of_stream(const struct emu_stream *stream)
{
    EMU_LOCKED;
    return driver_device_of(driver_context_with_id(context_id_of(stream)));
}

static CUresult need_created_stream(CUstream handle)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!emu_is_stream(handle))
        return CUDA_ERROR_INVALID_HANDLE;
    return need_alive(emu_stream_owner((struct emu_stream *)handle));
}

CUresult driver_stream(CUstream handle, struct emu_stream **stream)
{
    EMU_LOCKED;
    *stream = emu_default_stream();
    /* Sharing the legacy stream orders more than a per-thread stream would, never less. */
    if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD)
        return driver_need_context();
    *stream = (struct emu_stream *)handle;
    return need_created_stream(handle);
}

CUresult cuStreamCreate(CUstream *handle, unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!handle || flags & ~CU_STREAM_NON_BLOCKING)
        return CUDA_ERROR_INVALID_VALUE;
    struct emu_stream *stream = emu_create_stream(!flags);
    emu_set_stream_owner(stream, driver_current_context_id());
    *handle = (CUstream)stream;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream handle)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(need_created_stream(handle));
    emu_destroy_stream((struct emu_stream *)handle);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    *context = driver_context_with_id(context_id_of(stream));
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream handle)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    emu_wait(emu_mark(stream));
    return driver_need_no_fault();
}

CUresult cuStreamQuery(CUstream handle)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return emu_poll(emu_mark(stream)) ? driver_need_no_fault() : CUDA_ERROR_NOT_READY;
}

/* Nobody may poll again once a callback is queued, so the stream runs up to it now. */
CUresult cuStreamAddCallback(CUstream handle, CUstreamCallback callback, void *argument,
                             unsigned int flags)
{
    if (!callback || flags)
        return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_ERROR(cuStreamSynchronize(handle));
    callback(handle, CUDA_SUCCESS, argument);
    return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void *argument)
{
    if (!function)
        return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_ERROR(cuStreamSynchronize(handle));
    function(argument);
    return CUDA_SUCCESS;
}

static CUresult need_event(CUevent event)
{
    RETURN_IF_ERROR(driver_need_init());
    return event ? need_alive(event->context_id) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuEventCreate(CUevent *event, unsigned int flags)
{
    RETURN_IF_ERROR(driver_need_context());
    if (!event || (flags & CU_EVENT_INTERPROCESS && !(flags & CU_EVENT_DISABLE_TIMING)))
        return CUDA_ERROR_INVALID_VALUE;
    *event = emu_new(sizeof **event);
    (*event)->context_id = driver_current_context_id();
    (*event)->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event)
{
    CUresult result = need_event(event);
    free(event); /* also if its context is gone, which does not free it */
    return result;
}

CUresult cuEventRecord(CUevent event, CUstream handle)
{
    EMU_LOCKED;
    struct emu_stream *stream;
    RETURN_IF_ERROR(need_event(event));
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    if (event->context_id != context_id_of(stream))
        return CUDA_ERROR_INVALID_HANDLE;
    event->marker = emu_mark(stream);
    /* Another process cannot run our queue, so a shared event is complete once it is recorded. */
    if (event->flags & CU_EVENT_INTERPROCESS)
        emu_wait(event->marker);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(need_event(event));
    return emu_poll(event->marker) ? driver_need_no_fault() : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(need_event(event));
    emu_wait(event->marker);
    return driver_need_no_fault();
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned int flags)
{
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return flags ? driver_unmodelled("stream capture") : cuEventSynchronize(event);
}

struct event_handle {
    char magic[8];
    pid_t pid;
};

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    RETURN_IF_ERROR(need_event(event));
    if (!handle)
        return CUDA_ERROR_INVALID_VALUE;
    if (!(event->flags & CU_EVENT_INTERPROCESS))
        return CUDA_ERROR_INVALID_HANDLE;
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &(struct event_handle){"event", getpid()}, sizeof(struct event_handle));
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    RETURN_IF_ERROR(driver_need_context());
    struct event_handle exported;
    memcpy(&exported, &handle, sizeof exported);
    if (strncmp(exported.magic, "event", sizeof exported.magic) != 0)
        return CUDA_ERROR_INVALID_HANDLE;
    if (exported.pid == getpid())
        return CUDA_ERROR_INVALID_CONTEXT;
    return cuEventCreate(event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
}
