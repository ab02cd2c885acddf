/* The runtime's start-up, errors and device queries. */
#include "errors.h"
#include "gpu/emulator/core/core.h"
#include "runtime.h"

#include <string.h>

#if CUDA_VERSION < 13000
/* It also answers for a context that has been reset. */
CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context);
#endif

static _Thread_local cudaError_t last_error;
static _Atomic(CUcontext) primaries[EMU_MAX_DEVICES]; /* each is set once it has been retained */

cudaError_t runtime_result(CUresult result)
{
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
        last_error = (cudaError_t)result;
    return (cudaError_t)result;
}

static bool holds_active_primary(int device)
{
    int active = 0;
    return primaries[device] &&
           cuDevicePrimaryCtxGetState(device, &(unsigned){0}, &active) == CUDA_SUCCESS && active;
}

/* It is retained at the first use of the device, and at the first after each reset. */
static CUcontext primary_of(int device)
{
    if (holds_active_primary(device))
        return primaries[device];
    EMU_LOCKED;
    cuInit(0);
    if (primaries[device] && !holds_active_primary(device))
        cuDevicePrimaryCtxRelease(device);
    CUcontext context = primaries[device];
    if (!holds_active_primary(device))
        cuDevicePrimaryCtxRetain(&context, device);
    primaries[device] = context;
    return context;
}

/* The runtime works in the context that the driver API has made current, if there is one. */
static int current_device(void)
{
    CUdevice device = 0;
    cuCtxGetDevice_v2(&device, NULL);
    return device;
}

void runtime_enter(void)
{
    CUcontext primary = primary_of(current_device());
    CUcontext current = NULL;
    cuCtxGetCurrent(&current);
    if (!current)
        cuCtxSetCurrent(primary);
}

cudaError_t runtime_unmodelled(const char *call)
{
    emu_report_limit(strstr(call, "Launch") ? EMULATOR_KERNEL : EMULATOR_UNMODELLED, call);
    return runtime_result(CUDA_ERROR_NOT_SUPPORTED);
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorName(cudaError_t number)
{
    const struct cuda_error *error = cuda_error_of(number);
    return error ? error->runtime_name : "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t number)
{
    const struct cuda_error *error = cuda_error_of(number);
    return error ? error->text : "unrecognized error code";
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return runtime_result(cuDriverGetVersion(version));
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    if (!version)
        return runtime_result(CUDA_ERROR_INVALID_VALUE);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

/* Queries about devices start the driver but create no context. */
#define QUERY(call) runtime_result(cuInit(0) == CUDA_SUCCESS ? (call) : CUDA_ERROR_NO_DEVICE)

cudaError_t cudaGetDeviceCount(int *count)
{
    return QUERY(cuDeviceGetCount(count));
}

cudaError_t cudaGetDevice(int *device)
{
    return QUERY(cuDeviceGet(device, current_device()));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    return QUERY(cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device));
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int capacity, int device)
{
    return QUERY(cuDeviceGetPCIBusId(id, capacity, device));
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    return QUERY(cuDeviceCanAccessPeer(can_access, device, peer));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    runtime_enter();
    if (!emu_is_device(peer) || peer == current_device())
        return runtime_result(CUDA_ERROR_INVALID_DEVICE);
    return runtime_result(cuCtxEnablePeerAccess(primary_of(peer), flags));
}

cudaError_t cudaSetDevice(int device)
{
    return QUERY(emu_is_device(device) ? cuCtxSetCurrent(primary_of(device))
                                       : CUDA_ERROR_INVALID_DEVICE);
}

cudaError_t cudaDeviceReset(void)
{
    return QUERY(cuDevicePrimaryCtxReset(current_device()));
}

cudaError_t cudaDeviceSynchronize(void)
{
    return THROUGH_DRIVER(cuCtxSynchronize());
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *p, int device)
{
    if (!p)
        return runtime_result(CUDA_ERROR_INVALID_VALUE);
    memset(p, 0, sizeof *p);
    cudaError_t error = QUERY(cuDeviceGetName(p->name, sizeof p->name, device));
    if (error != cudaSuccess)
        return error;
    cuDeviceGetUuid(&p->uuid, device);
    cuDeviceTotalMem(&p->totalGlobalMem, device);
    /* Fields that are left at 0 include the default compute mode. */
    const struct {
        int *field;
        CUdevice_attribute attribute;
    } fields[] = {
        {&p->major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&p->minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {&p->multiProcessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&p->maxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&p->maxThreadsDim[0], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
        {&p->maxThreadsDim[1], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
        {&p->maxThreadsDim[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
        {&p->maxGridSize[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
        {&p->maxGridSize[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
        {&p->maxGridSize[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
        {&p->warpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {&p->asyncEngineCount, CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT},
        {&p->pciBusID, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
        {&p->unifiedAddressing, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING},
        {&p->canMapHostMemory, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY},
        {&p->hostRegisterSupported, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED},
        {&p->managedMemory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY},
        {&p->concurrentManagedAccess, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
        {&p->memoryPoolsSupported, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
        {&p->ipcEventSupported, CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        cuDeviceGetAttribute(fields[i].field, fields[i].attribute, device);
    return cudaSuccess;
}
