/* The CPU and the GPUs, each with one memory pool. */
#include "hsa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int users;

bool runtime_is_up(void)
{
    return users > 0;
}

hsa_status_t runtime_unmodelled(const char *call)
{
    emu_report_limit(strstr(call, "queue_create") ? EMULATOR_KERNEL : EMULATOR_UNMODELLED, call);
    return HSA_STATUS_ERROR;
}

static hsa_status_t unmodelled_value(const char *call, int value)
{
    char text[96];
    snprintf(text, sizeof text, "%s(%d)", call, value);
    return runtime_unmodelled(text);
}

hsa_status_t hsa_init(void)
{
    EMU_LOCKED;
    /* The first hides GPUs from HIP alone on hardware, and from both interfaces here. */
    emu_find_devices(getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES"
                                                   : "ROCR_VISIBLE_DEVICES");
    emu_open_to_cpu();
    users++;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down(void)
{
    HSA_ENTRY;
    users--;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t agent, void *data), void *data)
{
    HSA_ENTRY;
    if (!callback)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    hsa_status_t status = callback((hsa_agent_t){CPU_HANDLE}, data);
    for (uint64_t gpu = FIRST_GPU_HANDLE; is_gpu_handle(gpu) && status == HSA_STATUS_SUCCESS; gpu++)
        status = callback((hsa_agent_t){gpu}, data);
    return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value)
{
    HSA_ENTRY;
    if (!is_handle(agent.handle))
        return HSA_STATUS_ERROR_INVALID_AGENT;
    if (!value)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    bool is_gpu = is_gpu_handle(agent.handle);
    switch ((int)attribute) {
    case HSA_AGENT_INFO_DEVICE:
        *(hsa_device_type_t *)value = is_gpu ? HSA_DEVICE_TYPE_GPU : HSA_DEVICE_TYPE_CPU;
        break;
    case HSA_AGENT_INFO_NAME: strncpy(value, is_gpu ? "gfx90a" : "CPU", 64); break;
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME: strncpy(value, is_gpu ? DEVICE_NAME : "CPU", 64); break;
    case HSA_AMD_AGENT_INFO_BDFID:
        *(uint32_t *)value = is_gpu ? bus_of(device_of(agent.handle)) << 8 : 0;
        break;
    case HSA_AMD_AGENT_INFO_DOMAIN: *(uint32_t *)value = 0; break;
    default: return unmodelled_value(__func__, (int)attribute);
    }
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
    hsa_agent_t agent, hsa_status_t (*callback)(hsa_amd_memory_pool_t pool, void *data), void *data)
{
    HSA_ENTRY;
    if (!is_handle(agent.handle))
        return HSA_STATUS_ERROR_INVALID_AGENT;
    return callback ? callback((hsa_amd_memory_pool_t){agent.handle}, data)
                    : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute, void *value)
{
    HSA_ENTRY;
    if (!is_handle(pool.handle) || !value)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        *(hsa_amd_segment_t *)value = HSA_AMD_SEGMENT_GLOBAL;
        break;
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
        *(uint32_t *)value = is_gpu_handle(pool.handle)
                                 ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
                                 : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED;
        break;
    case HSA_AMD_MEMORY_POOL_INFO_SIZE: *(size_t *)value = EMU_DEVICE_BYTES; break;
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED: *(bool *)value = true; break;
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALIGNMENT: *(size_t *)value = 4096; break;
    default: return unmodelled_value(__func__, (int)attribute);
    }
    return HSA_STATUS_SUCCESS;
}
