/* The runtime's start-up, errors and device queries. */
#include "errors.h"
#include "gpu/emulator/core/core.h"
#include "runtime.h"

#include <string.h>

static _Thread_local cudaError_t last_error;
static _Atomic(CUcontext) primary; /* set once the runtime has retained it */

cudaError_t runtime_result(CUresult result)
{
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
        last_error = (cudaError_t)result;
    return (cudaError_t)result;
}

static bool holds_active_primary(void)
{
    int active = 0;
    return primary && cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &active) == CUDA_SUCCESS &&
           active;
}

/* At the first use, and at the first after each reset. */
static void retain_primary(void)
{
    EMU_LOCKED;
    if (holds_active_primary())
        return;
    cuInit(0);
    if (primary)
        cuDevicePrimaryCtxRelease(0);
    CUcontext context = NULL;
    cuDevicePrimaryCtxRetain(&context, 0);
    primary = context;
}

void runtime_enter(void)
{
    if (!holds_active_primary())
        retain_primary();
    /* The runtime works in the context that the driver API has made current, if there is one. */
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
#define QUERY(call) (cuInit(0), runtime_result(call))

cudaError_t cudaGetDeviceCount(int *count)
{
    return QUERY(cuDeviceGetCount(count));
}

cudaError_t cudaGetDevice(int *device)
{
    return QUERY(cuDeviceGet(device, 0));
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
    (void)peer; /* there is no other device */
    return THROUGH_DRIVER(flags ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_INVALID_DEVICE);
}

cudaError_t cudaSetDevice(int device)
{
    runtime_enter();
    return runtime_result(device == 0 ? cuCtxSetCurrent(primary) : CUDA_ERROR_INVALID_DEVICE);
}

cudaError_t cudaDeviceReset(void)
{
    cuInit(0);
    return runtime_result(cuDevicePrimaryCtxReset(0));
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
