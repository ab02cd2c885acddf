/* Command lists, queues and events. A queue is a stream of the core, so copies finish as late. */
#include "ze.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the vendor's header names these. */
struct _ze_event_handle_t {
    bool is_coming; /* a submitted command signals it, or has */
    struct emu_marker marker;
};

struct _ze_command_queue_handle_t {
    struct emu_stream *stream;
    bool is_synchronous;
};

struct _ze_command_list_handle_t {
    ze_command_queue_handle_t immediate; /* NULL for a list that is recorded first */
    struct command *first, **end;
    bool is_closed;
};
/* NOLINTEND(bugprone-reserved-identifier) */

struct command {
    struct command *next;
    void *to;
    const void *from;
    size_t size;
    ze_event_handle_t signalled;
    uint32_t awaited_count;
    ze_event_handle_t awaited[];
};

static ze_result_t submit(ze_command_queue_handle_t queue, const struct command *command)
{
    for (uint32_t i = 0; i < command->awaited_count; i++) {
        if (!command->awaited[i]->is_coming)
            return ze_unmodelled("a copy that waits for an event which nothing signals yet");
        if (command->awaited[i]->marker.stream != queue->stream)
            emu_wait(command->awaited[i]->marker);
    }
    if (!emu_queue_copy(queue->stream, command->to, command->from, command->size))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    struct emu_marker marker = emu_mark(queue->stream);
    if (command->signalled)
        *command->signalled = (struct _ze_event_handle_t){true, marker};
    if (queue->is_synchronous)
        emu_wait(marker);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_command_queue_desc_t *how,
                                 ze_command_queue_handle_t *queue)
{
    ZE_ENTRY(context && ze_device_of(device) >= 0, how && queue);
    *queue = emu_new(sizeof **queue);
    (*queue)->stream = emu_create_stream(false);
    (*queue)->is_synchronous = how->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t queue)
{
    ZE_ENTRY(queue, true);
    emu_destroy_stream(queue->stream);
    free(queue);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t queue, uint32_t count,
                                              ze_command_list_handle_t *lists,
                                              ze_fence_handle_t fence)
{
    ZE_ENTRY(queue, lists);
    ze_result_t result = fence ? ze_unmodelled("a fence") : ZE_RESULT_SUCCESS;
    for (uint32_t i = 0; i < count && !result; i++) {
        result = lists[i]->is_closed ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
        for (const struct command *one = lists[i]->first; one && !result; one = one->next)
            result = submit(queue, one);
    }
    return result;
}

/* With no time to wait, it is a query. */
static ze_result_t await(struct emu_marker marker, uint64_t timeout)
{
    if (timeout)
        emu_wait(marker);
    return emu_poll(marker) ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t queue, uint64_t timeout)
{
    ZE_ENTRY(queue, true);
    return await(emu_mark(queue->stream), timeout);
}

ze_result_t zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_list_desc_t *how, ze_command_list_handle_t *list)
{
    ZE_ENTRY(context && ze_device_of(device) >= 0, how && list);
    *list = emu_new(sizeof **list);
    return zeCommandListReset(*list);
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *how,
                                         ze_command_list_handle_t *list)
{
    ZE_ENTRY(context && ze_device_of(device) >= 0, how && list);
    *list = emu_new(sizeof **list);
    return zeCommandQueueCreate(context, device, how, &(*list)->immediate);
}

ze_result_t zeCommandListReset(ze_command_list_handle_t list)
{
    ZE_ENTRY(list, true);
    for (struct command *command; (command = list->first); free(command))
        list->first = command->next;
    list->end = &list->first;
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListClose(ze_command_list_handle_t list)
{
    ZE_ENTRY(list, true);
    list->is_closed = true;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list)
{
    ZE_ENTRY(list, true);
    zeCommandListReset(list);
    if (list->immediate)
        zeCommandQueueDestroy(list->immediate);
    free(list);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
                                          size_t size, ze_event_handle_t signalled,
                                          uint32_t awaited_count, ze_event_handle_t *awaited)
{
    ZE_ENTRY(list, to && from);
    if (awaited_count && !awaited)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    struct command *command = emu_new(sizeof *command + awaited_count * sizeof(void *));
    *command = (struct command){NULL, to, from, size, signalled, awaited_count};
    for (uint32_t i = 0; i < awaited_count; i++)
        command->awaited[i] = awaited[i];
    if (list->immediate) {
        ze_result_t result = submit(list->immediate, command);
        free(command);
        return result;
    }
    *list->end = command;
    list->end = &command->next;
    return ZE_RESULT_SUCCESS;
}

/* A pool has no state, as each event keeps its own. */
ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *how,
                              uint32_t device_count, ze_device_handle_t *devices,
                              ze_event_pool_handle_t *pool)
{
    ZE_ENTRY(context, how && pool);
    if (how->count == 0 || (device_count && !devices))
        return ZE_RESULT_ERROR_INVALID_SIZE;
    *pool = (ze_event_pool_handle_t)emu_new_id();
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool)
{
    ZE_ENTRY(pool, true);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *how,
                          ze_event_handle_t *event)
{
    ZE_ENTRY(pool, how && event);
    *event = emu_new(sizeof **event);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t event)
{
    ZE_ENTRY(event, true);
    free(event);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostReset(ze_event_handle_t event)
{
    ZE_ENTRY(event, true);
    memset(event, 0, sizeof *event);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t timeout)
{
    ZE_ENTRY(event, true);
    if (!event->is_coming)
        return timeout ? ze_unmodelled("a wait for an event which nothing signals yet")
                       : ZE_RESULT_NOT_READY;
    return await(event->marker, timeout);
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event)
{
    return zeEventHostSynchronize(event, 0);
}
