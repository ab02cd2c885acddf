/* The device's primary context, and each thread's stack of current contexts. */
#include "driver.h"

static struct CUctx_st {
    int retains;
    unsigned int flags;
} primary;

/* There is one context, so a thread's stack is just its depth. */
static _Thread_local int depth;

CUcontext driver_primary_context(void)
{
    return &primary;
}

CUresult driver_need_context(void)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    return primary.retains ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    primary.retains++;
    *context = &primary;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (primary.retains == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    primary.retains--;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!flags || !active)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = primary.flags;
    *active = primary.retains > 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    *context = depth ? &primary : NULL;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (context && context != &primary)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context && depth == 0)
        depth = 1;
    else if (!context && depth > 0)
        depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (context != &primary)
        return context ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
    depth++;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    depth--;
    if (context)
        *context = &primary;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    RETURN_IF_ERROR(driver_need_context());
    return cuDeviceGet(device, 0);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    RETURN_IF_ERROR(context ? driver_need_init() : driver_need_context());
    if (context && context != &primary)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!id)
        return CUDA_ERROR_INVALID_VALUE;
    *id = 1;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned int *flags)
{
    RETURN_IF_ERROR(driver_need_context());
    return cuDevicePrimaryCtxGetState(0, flags, &(int){0});
}

/* No flag changes anything here: synchronous copies always finish before they return. */
CUresult cuCtxSetFlags(unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    primary.flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    emu_wait_for_device();
    return CUDA_SUCCESS;
}
