/* Copies, and the signals that tell when they are done. They finish as late as streams do. */
#include "hsa.h"

#include <stdlib.h>

struct signal {
    hsa_signal_value_t value;
    int copies; /* that will each take 1 from the value, once `marker` is reached */
    struct emu_marker marker;
};

static struct emu_stream *copy_engine(void)
{
    static struct emu_stream *stream;
    return stream ? stream : (stream = emu_create_stream(false));
}

static hsa_signal_value_t settled(hsa_signal_t handle, bool wait)
{
    EMU_LOCKED;
    struct signal *signal = (struct signal *)handle.handle;
    if (wait)
        emu_wait(signal->marker);
    if (signal->copies && emu_poll(signal->marker)) {
        signal->value -= signal->copies;
        signal->copies = 0;
    }
    return signal->value;
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count,
                               const hsa_agent_t *consumers, hsa_signal_t *handle)
{
    HSA_ENTRY;
    if (!handle || (count && !consumers))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    struct signal *signal = emu_new(sizeof *signal);
    signal->value = value;
    handle->handle = (uintptr_t)signal;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t handle)
{
    HSA_ENTRY;
    if (!handle.handle)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    free((struct signal *)handle.handle);
    return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle)
{
    return settled(handle, false);
}

void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value)
{
    EMU_LOCKED;
    ((struct signal *)handle.handle)->value = value;
}

/* A wait may end before its condition holds, so callers look at what it returns. */
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare, uint64_t timeout,
                                             hsa_wait_state_t state)
{
    (void)condition, (void)compare, (void)timeout, (void)state;
    return settled(handle, true);
}

hsa_status_t hsa_amd_memory_async_copy(void *to, hsa_agent_t to_agent, const void *from,
                                       hsa_agent_t from_agent, size_t size,
                                       uint32_t dependency_count, const hsa_signal_t *dependencies,
                                       hsa_signal_t completion)
{
    HSA_ENTRY;
    if (!to || !from || !completion.handle)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (!is_handle(to_agent.handle) || !is_handle(from_agent.handle))
        return HSA_STATUS_ERROR_INVALID_AGENT;
    if (dependency_count && dependencies)
        return runtime_unmodelled("hsa_amd_memory_async_copy with dependencies");
    if (!emu_queue_copy(copy_engine(), to, from, size))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    struct signal *signal = (struct signal *)completion.handle;
    signal->copies++;
    signal->marker = emu_mark(copy_engine());
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void *to, const void *from, size_t size)
{
    HSA_ENTRY;
    if (!to || !from || !emu_queue_copy(copy_engine(), to, from, size))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    emu_wait(emu_mark(copy_engine()));
    return HSA_STATUS_SUCCESS;
}
