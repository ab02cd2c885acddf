/* With -Ilevel_zero -lze_loader, the programs that only allocate and copy use Level Zero. */
#pragma once

#include <level_zero/ze_api.h>
#include <stddef.h>

static ze_device_handle_t device_handle;
static ze_context_handle_t context;
static ze_command_list_handle_t copies;

__attribute__((constructor)) static void start_level_zero(void)
{
    ze_driver_handle_t driver;
    ze_command_queue_desc_t queue = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    zeInit(ZE_INIT_FLAG_GPU_ONLY);
    zeDriverGet(&(uint32_t){1}, &driver);
    zeDeviceGet(driver, &(uint32_t){1}, &device_handle);
    zeContextCreate(driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC}, &context);
    zeCommandListCreateImmediate(context, device_handle, &queue, &copies);
}

#define cudaMalloc(pointer, size)                                                                  \
    zeMemAllocDevice(context,                                                                      \
                     &(ze_device_mem_alloc_desc_t){ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC}, size, \
                     1, device_handle, pointer)
#define cudaMallocHost(pointer, size)                                                              \
    zeMemAllocHost(context, &(ze_host_mem_alloc_desc_t){ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC},    \
                   size, 1, pointer)
#define cudaFree(pointer) zeMemFree(context, pointer)
#define cudaDeviceSynchronize()

enum { cudaMemcpyDefault, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

static inline void cudaMemcpy(void *to, const void *from, size_t size, int direction)
{
    (void)direction;
    zeCommandListAppendMemoryCopy(copies, to, from, size, NULL, 0, NULL);
}
