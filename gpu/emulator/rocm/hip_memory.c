/* Allocation. It goes through the HSA runtime, and not under the core's lock, as UCX hooks it
 * there. */
#include "hip.h"

static hipError_t allocate_from(uint64_t pool, void **pointer, size_t size)
{
    hip_enter();
    if (!pointer)
        return valid_if(false);
    *pointer = NULL;
    bool got = size == 0 || hsa_amd_memory_pool_allocate((hsa_amd_memory_pool_t){pool}, size, 0,
                                                         pointer) == HSA_STATUS_SUCCESS;
    return hip_result(got ? hipSuccess : hipErrorOutOfMemory);
}

hipError_t hipMalloc(void **pointer, size_t size)
{
    return allocate_from(FIRST_GPU_HANDLE + (uint64_t)hip_current_device(), pointer, size);
}

hipError_t hipHostMalloc(void **pointer, size_t size, unsigned int flags)
{
    (void)flags; /* they choose among kinds of coherence, which only kernels could tell apart */
    return allocate_from(CPU_HANDLE, pointer, size);
}

hipError_t hipMallocManaged(void **pointer, size_t size, unsigned int flags)
{
    hip_enter();
    EMU_LOCKED;
    if (!pointer || size == 0 || (flags != hipMemAttachGlobal && flags != hipMemAttachHost))
        return valid_if(false);
    const struct emu_region *region = emu_allocate(EMU_MANAGED, hip_current_device(), size);
    *pointer = region ? region->address : NULL;
    return hip_result(region ? hipSuccess : hipErrorOutOfMemory);
}

/* NULL unless the pointer is in managed memory. */
static struct emu_region *managed_at(const void *pointer)
{
    struct emu_region *region = emu_region_at(pointer);
    return region && region->kind == EMU_MANAGED ? region : NULL;
}

static bool free_if_managed(void *pointer)
{
    EMU_LOCKED;
    struct emu_region *region = managed_at(pointer);
    if (!region || region->address != pointer)
        return false;
    emu_free(region);
    return true;
}

hipError_t hipFree(void *pointer)
{
    hip_enter();
    return valid_if(!pointer || free_if_managed(pointer) ||
                    hsa_amd_memory_pool_free(pointer) == HSA_STATUS_SUCCESS);
}

hipError_t hipHostFree(void *pointer)
{
    return hipFree(pointer);
}

hipError_t hipHostRegister(void *pointer, size_t size, unsigned int flags)
{
    (void)flags;
    hip_enter();
    if (hsa_amd_memory_lock(pointer, size, NULL, 0, &(void *){NULL}) != HSA_STATUS_SUCCESS)
        return valid_if(false);
    EMU_LOCKED;
    if (!emu_overlapping(pointer, size)) /* so that kernels reach it */
        emu_add_region(EMU_REGISTERED, pointer, pointer, size)->device = hip_current_device();
    return hipSuccess;
}

static hsa_amd_pointer_info_t info_on(const void *pointer)
{
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    hip_enter();
    hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL);
    return info;
}

static void forget_registered(const void *pointer)
{
    EMU_LOCKED;
    emu_wait_for_device();
    struct emu_region *region = emu_region_at(pointer);
    if (region && region->address == pointer)
        emu_remove_region(region);
}

hipError_t hipHostUnregister(void *pointer)
{
    if (info_on(pointer).type != HSA_EXT_POINTER_TYPE_LOCKED)
        return hip_result(hipErrorHostMemoryNotRegistered);
    forget_registered(pointer);
    return valid_if(hsa_amd_memory_unlock(pointer) == HSA_STATUS_SUCCESS);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer)
{
    hsa_amd_pointer_info_t info = info_on(pointer);
    EMU_LOCKED;
    if (!attributes || !pointer)
        return valid_if(false);
    const struct emu_region *region = emu_region_at(pointer);
    bool managed = managed_at(pointer);
    bool known = managed || info.type != HSA_EXT_POINTER_TYPE_UNKNOWN;
    bool on_device = is_gpu_handle(info.agentOwner.handle);
    if (!known) { /* an error before HIP 6, and the type 0, unregistered, since */
        *attributes = (hipPointerAttribute_t){.device = hipInvalidDeviceId};
        return valid_if(HIP_VERSION_MAJOR >= 6);
    }
    *attributes = (hipPointerAttribute_t){
        .MEMORY_TYPE = on_device ? hipMemoryTypeDevice : hipMemoryTypeHost,
        .device = region ? region->device : 0,
        .devicePointer = (void *)pointer,
        .hostPointer = on_device ? NULL : (void *)pointer,
        .isManaged = managed,
    };
    if (managed)
        attributes->MEMORY_TYPE = MANAGED_TYPE;
    return hipSuccess;
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute,
                                  hipDeviceptr_t pointer)
{
    HIP_ENTRY;
    if (attribute != HIP_POINTER_ATTRIBUTE_BUFFER_ID)
        return hip_unmodelled("an attribute of hipPointerGetAttribute");
    const struct emu_region *region = emu_region_at(pointer);
    if (data)
        *(uint32_t *)data = region ? (uint32_t)region->id : 0;
    return valid_if(data && region);
}

/* Of HIP 5.5. Its one attribute changes nothing here, as synchronous copies always finish. */
hipError_t hipPointerSetAttribute(const void *value, hipPointer_attribute attribute,
                                  hipDeviceptr_t pointer)
{
    HIP_ENTRY;
    return valid_if(value && attribute == HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS &&
                    emu_region_at(pointer));
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *base, size_t *size, hipDeviceptr_t pointer)
{
    HIP_ENTRY;
    const struct emu_region *region = emu_region_at(pointer);
    if (!region || !base || !size)
        return hip_result(region ? hipErrorInvalidValue : hipErrorNotFound);
    *base = region->address;
    *size = region->size;
    return hipSuccess;
}
