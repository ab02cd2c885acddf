/* Device memory shared between processes. */
#include "driver.h"

#include <string.h>

_Static_assert(sizeof(struct emu_ipc_handle) <= sizeof(CUipcMemHandle), "the handle must fit");

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    /* An interior pointer names its whole allocation, which Open MPI and UCX rely on. */
    const struct emu_region *region = emu_region_at((void *)pointer);
    if (!handle || !region || region->kind != EMU_DEVICE)
        return CUDA_ERROR_INVALID_VALUE;
    struct emu_ipc_handle exported = emu_export(region);
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &exported, sizeof exported);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!pointer || flags != CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)
        return CUDA_ERROR_INVALID_VALUE;
    struct emu_ipc_handle exported;
    memcpy(&exported, &handle, sizeof exported);
    struct emu_region *region;
    switch (emu_import(&exported, driver_current_device(), false, &region)) {
    case EMU_IMPORT_OK:
        /* Only one context of a process may have a handle open on a device. */
        if (region->context && region->context != driver_current_context() &&
            region->device == driver_current_device()) {
            emu_close_import(region);
            return CUDA_ERROR_INVALID_HANDLE;
        }
        region->context = driver_current_context();
        *pointer = (CUdeviceptr)region->address;
        return CUDA_SUCCESS;
    case EMU_IMPORT_OWN: return CUDA_ERROR_INVALID_CONTEXT;
    case EMU_IMPORT_NO_PEER: return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    case EMU_IMPORT_INVALID: return CUDA_ERROR_INVALID_VALUE;
    default: return CUDA_ERROR_MAP_FAILED;
    }
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    struct emu_region *region = emu_region_at((void *)pointer);
    if (!region || region->kind != EMU_IMPORTED || (CUdeviceptr)region->address != pointer)
        return CUDA_ERROR_INVALID_VALUE;
    emu_close_import(region);
    return CUDA_SUCCESS;
}

/* Open MPI 4.1 asks for the name from before CUDA 11, which has the same arguments. */
#undef cuIpcOpenMemHandle
CUresult cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned int flags)
{
    return cuIpcOpenMemHandle_v2(pointer, handle, flags);
}
