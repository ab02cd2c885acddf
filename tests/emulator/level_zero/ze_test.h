/* The contract tests use only the public interface, so they run unchanged against a real driver. */
#pragma once

#include "tests/expect.h"

#include <level_zero/ze_api.h>
#include <stdio.h>
#include <string.h>

#define OK(call) EXPECT_EQUAL(call, 0)
#define SIZE 8192

struct gpu {
    ze_device_handle_t device;
    ze_context_handle_t context;
};

/* Each has a context of its own. */
static inline struct gpu first_gpu(void)
{
    struct gpu gpu = {0};
    ze_driver_handle_t driver = NULL;
    OK(zeInit(ZE_INIT_FLAG_GPU_ONLY));
    OK(zeDriverGet(&(uint32_t){1}, &driver));
    OK(zeDeviceGet(driver, &(uint32_t){1}, &gpu.device));
    OK(zeContextCreate(driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC}, &gpu.context));
    return gpu;
}

static const ze_device_mem_alloc_desc_t on_device = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
static const ze_host_mem_alloc_desc_t on_host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};

static inline char *device_memory(struct gpu gpu)
{
    void *memory = NULL;
    OK(zeMemAllocDevice(gpu.context, &on_device, SIZE, 1, gpu.device, &memory));
    return memory;
}

static inline char *host_memory(struct gpu gpu, const char *text)
{
    void *memory = NULL;
    OK(zeMemAllocHost(gpu.context, &on_host, SIZE, 1, &memory));
    snprintf(memory, SIZE, "%s", text);
    return memory;
}

static inline ze_command_list_handle_t immediate_list(struct gpu gpu, ze_command_queue_mode_t mode)
{
    ze_command_list_handle_t list = NULL;
    ze_command_queue_desc_t how = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .mode = mode};
    OK(zeCommandListCreateImmediate(gpu.context, gpu.device, &how, &list));
    return list;
}

static inline void copy_now(struct gpu gpu, void *to, const void *from, size_t size)
{
    ze_command_list_handle_t list = immediate_list(gpu, ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    OK(zeCommandListAppendMemoryCopy(list, to, from, size, NULL, 0, NULL));
    OK(zeCommandListDestroy(list));
}

static inline ze_event_handle_t new_event(struct gpu gpu)
{
    ze_event_pool_handle_t pool = NULL;
    ze_event_handle_t event = NULL;
    ze_event_pool_desc_t of_pool = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
                                    ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    ze_event_desc_t how = {ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    OK(zeEventPoolCreate(gpu.context, &of_pool, 0, NULL, &pool));
    OK(zeEventCreate(pool, &how, &event));
    return event;
}
