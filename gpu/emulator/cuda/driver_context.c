/* Contexts, and each thread's stack of current ones. They all share the device's memory. */
#include "driver.h"

#define MAX_CONTEXTS 64
#define MAX_DEPTH 64

static struct CUctx_st {
    int retains;
    unsigned int flags;
} contexts[MAX_CONTEXTS];
static struct CUctx_st *const primary = contexts;
static int context_count = 1;

static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local int depth;

CUcontext driver_current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

static bool is_context(CUcontext context)
{
    EMU_LOCKED;
    for (int i = 0; i < context_count; i++)
        if (context == &contexts[i])
            return true;
    return false;
}

CUresult driver_need_context(void)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    return driver_current_context()->retains ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

/* The form of CUDA 3.2 to 12, which the newer headers no longer declare. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned int flags, CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    if (context_count == MAX_CONTEXTS)
        return driver_unmodelled("so many contexts");
    *context = &contexts[context_count++];
    **context = (struct CUctx_st){1, flags};
    return cuCtxPushCurrent(*context);
}

/* The context's allocations stay, where the real driver frees them. */
CUresult cuCtxDestroy(CUcontext context)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (!is_context(context) || context == primary || !context->retains)
        return context ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
    context->retains = 0;
    depth -= context == driver_current_context();
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    primary->retains++;
    *context = primary;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (primary->retains == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    primary->retains--;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!flags || !active)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = primary->flags;
    *active = primary->retains > 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    *context = driver_current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (context && !is_context(context))
        return CUDA_ERROR_INVALID_CONTEXT;
    depth -= depth > 0;
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!is_context(context))
        return context ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
    if (depth == MAX_DEPTH)
        return driver_unmodelled("so deep a stack of contexts");
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = driver_current_context();
    depth--;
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
    if (context && !is_context(context))
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!id)
        return CUDA_ERROR_INVALID_VALUE;
    *id = 1 + (unsigned long long)((context ? context : driver_current_context()) - contexts);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetFlags(unsigned int *flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!flags)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = driver_current_context()->flags;
    return CUDA_SUCCESS;
}

/* No flag changes anything here: synchronous copies always finish before they return. */
CUresult cuCtxSetFlags(unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    driver_current_context()->flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    emu_wait_for_device();
    return CUDA_SUCCESS;
}
