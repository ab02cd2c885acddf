/* Device memory shared between processes. Unlike CUDA's, a handle keeps an interior pointer's
 * place. */
#include "hip.h"

#include <string.h>

struct handle {
    struct emu_ipc_handle allocation;
    size_t offset;
};
_Static_assert(sizeof(struct handle) <= sizeof(hipIpcMemHandle_t), "the handle must fit");

hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t *handle, void *pointer)
{
    HIP_ENTRY;
    const struct emu_region *region = emu_region_at(pointer);
    if (!handle || !region)
        return valid_if(false);
    if (region->kind != EMU_DEVICE)
        return hip_unmodelled("hipIpcGetMemHandle of host or managed memory");
    struct handle exported = {emu_export(region), (size_t)((char *)pointer - region->address)};
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &exported, sizeof exported);
    return hipSuccess;
}

hipError_t hipIpcOpenMemHandle(void **pointer, hipIpcMemHandle_t handle, unsigned int flags)
{
    HIP_ENTRY;
    struct handle exported;
    memcpy(&exported, &handle, sizeof exported);
    if (!pointer || flags != hipIpcMemLazyEnablePeerAccess || exported.allocation.size == 0)
        return valid_if(false);
    struct emu_region *region;
    switch (emu_import(&exported.allocation, hip_current_device(), false, &region)) {
    case EMU_IMPORT_OK: *pointer = region->address + exported.offset; return hipSuccess;
    case EMU_IMPORT_OWN: return hip_result(hipErrorInvalidContext);
    default: return hip_result(hipErrorInvalidDevicePointer);
    }
}

hipError_t hipIpcCloseMemHandle(void *pointer)
{
    HIP_ENTRY;
    struct emu_region *region = emu_region_at(pointer);
    if (!region || region->kind != EMU_IMPORTED)
        return valid_if(false);
    emu_close_import(region);
    return hipSuccess;
}
