/* Contexts, and each thread's stack of current ones. Those of a device share its memory. */
#include "driver.h"

#include <stdatomic.h>

#define API_VERSION 3020
#define MAX_CONTEXTS 64
#define MAX_DEPTH 64

static struct CUctx_st {
    /* Atomic, so that the check before each copy needs no lock. */
    _Atomic uint64_t id; /* 0 while it is destroyed */
    atomic_uint flags;
    CUdevice device;
    int retains;          /* of a primary context */
} contexts[MAX_CONTEXTS]; /* the primary ones come first */
static int context_count = EMU_MAX_DEVICES;

static _Thread_local CUcontext stack[MAX_DEPTH];
static _Thread_local int depth;

CUcontext driver_current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

CUdevice driver_device_of(CUcontext context)
{
    return context ? context->device : 0;
}

CUdevice driver_current_device(void)
{
    return driver_device_of(driver_current_context());
}

uint64_t driver_current_context_id(void)
{
    return depth ? driver_current_context()->id : 0;
}

CUcontext driver_context_with_id(uint64_t id)
{
    for (int i = 0; i < context_count; i++)
        if (contexts[i].id == id)
            return &contexts[i];
    return NULL;
}

static void activate(CUcontext context, CUdevice device)
{
    static uint64_t last_id;
    context->device = device;
    if (!context->id)
        context->id = ++last_id;
}

static void destroy(CUcontext context)
{
    driver_free_memory_of(context);
    context->id = 0;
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
    RETURN_IF_ERROR(driver_need_init());
    if (depth == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    return driver_current_context()->id ? driver_need_no_fault() : CUDA_ERROR_CONTEXT_IS_DESTROYED;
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
    (*context)->flags = flags;
    activate(*context, device);
    return cuCtxPushCurrent(*context);
}

CUresult cuCtxDestroy(CUcontext context)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (!is_context(context) || context < contexts + EMU_MAX_DEVICES || !context->id)
        return context ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_VALUE;
    destroy(context);
    depth -= context == driver_current_context();
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (!context)
        return CUDA_ERROR_INVALID_VALUE;
    *context = &contexts[device];
    (*context)->retains++;
    activate(*context, device);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    if (contexts[device].retains == 0)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (--contexts[device].retains == 0)
        destroy(&contexts[device]);
    return CUDA_SUCCESS;
}

/* Those who have retained the context still have to release it. */
CUresult cuDevicePrimaryCtxReset(CUdevice device)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_device(device));
    destroy(&contexts[device]);
    contexts[device].flags = 0;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned int *flags, int *active)
{
    RETURN_IF_ERROR(driver_need_device(device));
    if (!flags || !active)
        return CUDA_ERROR_INVALID_VALUE;
    *flags = contexts[device].flags;
    *active = contexts[device].id != 0;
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
    return cuDeviceGet(device, driver_current_device());
}

/* NULL stands for the current context. */
static CUresult named_or_current(CUcontext *context)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!*context)
        *context = driver_current_context();
    return is_context(*context) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    RETURN_IF_ERROR(named_or_current(&context));
    return cuDeviceGet(device, context->device);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    RETURN_IF_ERROR(named_or_current(&context));
    if (!id)
        return CUDA_ERROR_INVALID_VALUE;
    *id = context->id;
    return *id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

/* UCX asks this to learn whether a context is still there. */
CUresult cuCtxGetApiVersion(CUcontext context, unsigned int *version)
{
    RETURN_IF_ERROR(named_or_current(&context));
    if (!context->id)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!version)
        return CUDA_ERROR_INVALID_VALUE;
    *version = API_VERSION;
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
    return driver_need_no_fault();
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (!is_context(peer) || flags)
        return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_CONTEXT;
    if (!emu_are_peers(driver_current_device(), peer->device))
        return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
    bool *is_enabled = emu_peer_is_enabled(driver_current_device(), peer->device);
    if (*is_enabled)
        return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
    *is_enabled = true;
    return CUDA_SUCCESS;
}
