/* Allocation, locked host memory, what the runtime says about a pointer, and IPC. */
#include "hsa.h"

#include <stdlib.h>
#include <string.h>

/* Locks may overlap and repeat, so they are no regions of the core. The newest comes first. */
static struct lock {
    struct lock *next;
    char *address;
    size_t size;
} * locks;

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size, uint32_t flags,
                                          void **pointer)
{
    HSA_ENTRY;
    if (!pointer || size == 0 || !is_handle(pool.handle))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (flags)
        return runtime_unmodelled("hsa_amd_memory_pool_allocate with flags");
    const struct emu_region *region = emu_allocate(
        is_gpu_handle(pool.handle) ? EMU_DEVICE : EMU_PINNED, device_of(pool.handle), size);
    *pointer = region ? region->address : NULL;
    return region ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t hsa_amd_memory_pool_free(void *pointer)
{
    HSA_ENTRY;
    struct emu_region *region = emu_region_at(pointer);
    if (!pointer)
        return HSA_STATUS_SUCCESS;
    if (!region || region->address != pointer ||
        (region->kind != EMU_DEVICE && region->kind != EMU_PINNED))
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    emu_free(region);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count, const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *pointer)
{
    HSA_ENTRY;
    return count && agents && !flags && pointer ? HSA_STATUS_SUCCESS
                                                : HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_memory_lock(void *pointer, size_t size, hsa_agent_t *agents, int count,
                                 void **for_agents)
{
    HSA_ENTRY;
    if (!pointer || !for_agents || size == 0 || (agents != NULL) != (count > 0))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    struct lock *lock = emu_new(sizeof *lock);
    *lock = (struct lock){locks, pointer, size};
    locks = lock;
    *for_agents = pointer;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *pointer)
{
    HSA_ENTRY;
    struct lock **link = &locks;
    while (*link && (*link)->address != pointer)
        link = &(*link)->next;
    struct lock *lock = *link;
    if (lock)
        *link = lock->next;
    free(lock);
    return HSA_STATUS_SUCCESS;
}

/* Managed memory is the kernel's (HMM), and so unknown to this runtime. */
static hsa_amd_pointer_info_t info_on(const char *pointer)
{
    const struct emu_region *region = emu_region_at(pointer);
    if (region && region->kind != EMU_MANAGED && region->kind != EMU_REGISTERED) {
        bool on_device = emu_on_device(region);
        return (hsa_amd_pointer_info_t){
            .type =
                region->kind == EMU_IMPORTED ? HSA_EXT_POINTER_TYPE_IPC : HSA_EXT_POINTER_TYPE_HSA,
            .agentBaseAddress = region->address,
            .hostBaseAddress = region->address,
            .sizeInBytes = region->size,
            .agentOwner = {on_device ? FIRST_GPU_HANDLE + (uint64_t)region->device : CPU_HANDLE},
            .global_flags = on_device ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
                                      : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED};
    }
    for (const struct lock *lock = locks; lock; lock = lock->next)
        if ((uintptr_t)pointer - (uintptr_t)lock->address < lock->size)
            return (hsa_amd_pointer_info_t){.type = HSA_EXT_POINTER_TYPE_LOCKED,
                                            .agentBaseAddress = lock->address,
                                            .hostBaseAddress = lock->address,
                                            .sizeInBytes = lock->size,
                                            .agentOwner = {CPU_HANDLE}};
    return (hsa_amd_pointer_info_t){.type = HSA_EXT_POINTER_TYPE_UNKNOWN};
}

hsa_status_t
hsa_amd_pointer_info(const void *pointer, hsa_amd_pointer_info_t *info,
                     /* NOLINTNEXTLINE(readability-non-const-parameter): the vendor's */
                     void *(*allocate)(size_t), uint32_t *agent_count, hsa_agent_t **agents)
{
    HSA_ENTRY;
    if (!pointer || !info)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (allocate && agent_count && agents)
        return runtime_unmodelled("hsa_amd_pointer_info with a list of agents");
    hsa_amd_pointer_info_t full = info_on(pointer);
    full.size = info->size < sizeof full ? info->size : sizeof full;
    memcpy(info, &full, full.size);
    return HSA_STATUS_SUCCESS;
}

/* HSA's handle is too short for the core's, whose magic number it leaves out. */
#define SKIPPED offsetof(struct emu_ipc_handle, pid)
_Static_assert(sizeof(struct emu_ipc_handle) - SKIPPED == sizeof(hsa_amd_ipc_memory_t), "it fits");

hsa_status_t hsa_amd_ipc_memory_create(void *pointer, size_t size, hsa_amd_ipc_memory_t *handle)
{
    HSA_ENTRY;
    const struct emu_region *region = emu_region_at(pointer);
    if (!handle || !region || region->address != pointer || region->size != size)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    if (region->kind != EMU_DEVICE)
        return runtime_unmodelled("hsa_amd_ipc_memory_create of host memory");
    struct emu_ipc_handle exported = emu_export(region);
    memcpy(handle, (char *)&exported + SKIPPED, sizeof *handle);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_ipc_memory_attach(const hsa_amd_ipc_memory_t *handle, size_t size,
                                       uint32_t count, const hsa_agent_t *agents, void **pointer)
{
    HSA_ENTRY;
    if (!handle || !pointer || (count && !agents))
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    struct emu_ipc_handle exported = {EMU_IPC_MAGIC};
    memcpy((char *)&exported + SKIPPED, handle, sizeof *handle);
    struct emu_region *region;
    /* With no agents it is mapped for all, so for the GPU that has it if this process sees that. */
    int device = count ? device_of(agents->handle) : 0;
    for (int other = 0; other < emu_device_count() && !count; other++)
        device = emu_installed_number(other) == exported.installed_number ? other : device;
    switch (exported.size == size ? emu_import(&exported, device, true, &region)
                                  : EMU_IMPORT_INVALID) {
    case EMU_IMPORT_OK: *pointer = region->address; return HSA_STATUS_SUCCESS;
    case EMU_IMPORT_INVALID: return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    default: return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
}

hsa_status_t hsa_amd_ipc_memory_detach(void *pointer)
{
    HSA_ENTRY;
    struct emu_region *region = emu_region_at(pointer);
    if (!region || region->kind != EMU_IMPORTED || region->address != pointer)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    emu_close_import(region);
    return HSA_STATUS_SUCCESS;
}
