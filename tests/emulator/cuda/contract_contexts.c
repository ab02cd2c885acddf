/* What belongs to a context, and what is left when the context is destroyed. */
#include "cuda_test.h"

static CUcontext current_context(void)
{
    CUcontext context = NULL;
    OK(cuCtxGetCurrent(&context));
    return context;
}

static bool is_known(const void *pointer)
{
    return cuPointerGetAttribute(&(unsigned){0}, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 (CUdeviceptr)pointer) == CUDA_SUCCESS;
}

static bool primary_is_active(void)
{
    int active = 0;
    OK(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &active));
    return active;
}

TEST(a_context_tells_its_api_version)
{
    unsigned version = 0;
    OK(cudaSetDevice(0));
    OK(cuCtxGetApiVersion(current_context(), &version));
    EXPECT_EQUAL(version, 3020);
    OK(cuCtxGetApiVersion(NULL, &version));
}

FRESH_TEST(an_event_is_recorded_only_on_a_stream_of_its_own_context)
{
    CUstream streams[2];
    CUevent events[2];
    CUcontext contexts[2];
    OK(cudaSetDevice(0));
    contexts[0] = current_context();
    for (int i = 0; i < 2; i++) {
        if (i == 1)
            OK(cuCtxCreate_v2(&contexts[1], 0, 0));
        OK(cuStreamCreate(&streams[i], CU_STREAM_NON_BLOCKING));
        OK(cuEventCreate(&events[i], CU_EVENT_DISABLE_TIMING));
    }
    for (int i = 0; i < 2; i++) {
        CUcontext owner = NULL;
        OK(cuStreamGetCtx(streams[i], &owner));
        EXPECT(owner == contexts[i]);
        EXPECT_EQUAL(cuEventRecord(events[i], streams[1 - i]), CUDA_ERROR_INVALID_HANDLE);
        OK(cuEventRecord(events[i], streams[i]));
    }
    EXPECT_EQUAL(cuEventRecord(events[0], NULL), CUDA_ERROR_INVALID_HANDLE);
    /* Waiting and copying do work across contexts. */
    OK(cuStreamWaitEvent(streams[1], events[0], 0));
    char byte = 0;
    OK(cuMemcpyAsync((CUdeviceptr)&byte, (CUdeviceptr)device_memory(100, 1), 1, streams[0]));
    OK(cuStreamSynchronize(streams[0]));
    EXPECT_EQUAL(byte, 1);
    OK(cuEventDestroy(events[0]));
    OK(cuEventDestroy(events[1]));
}

TEST(the_first_form_of_a_function_is_found_for_an_early_version)
{
    void *function = NULL;
    CUcontext owner = NULL;
    OK(cudaSetDevice(0));
    OK(cuGetProcAddress("cuStreamGetCtx", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, NULL));
    OK(((CUresult(*)(CUstream, CUcontext *))function)(NULL, &owner));
    EXPECT(owner == current_context());
}

FRESH_TEST(a_destroyed_context_takes_only_its_own_memory_along)
{
    CUcontext created;
    void *managed = NULL;
    void *pinned = NULL;
    char *kept = device_memory(100, 3);
    OK(cuCtxCreate_v2(&created, 0, 0));
    char *device = device_memory(100, 1);
    OK(cudaMallocManaged(&managed, 100, cudaMemAttachGlobal));
    OK(cudaMallocHost(&pinned, 100));
    OK(cuCtxDestroy(created));
    EXPECT(!is_known(device) && !is_known(managed) && !is_known(pinned));
    EXPECT_EQUAL(device_byte(kept), 3);
}

FRESH_TEST(a_reset_destroys_the_primary_context_until_the_runtime_needs_it)
{
    char *device = device_memory(100, 1);
    CUcontext primary = current_context();
    OK(cudaDeviceReset());
    EXPECT(current_context() == primary);
    EXPECT(!primary_is_active());
    EXPECT(!is_known(device));
    EXPECT_EQUAL(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EXPECT_EQUAL(cuMemAlloc(&(CUdeviceptr){0}, 1), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    OK(cudaFree(NULL));
    EXPECT(current_context() == primary);
    OK(cuMemAlloc(&(CUdeviceptr){0}, 1));
}

FRESH_TEST(the_last_release_destroys_the_primary_context)
{
    CUcontext primary;
    CUdeviceptr device = 0;
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    OK(cuCtxPushCurrent(primary));
    OK(cuMemAlloc(&device, 100));
    OK(cuCtxPopCurrent(&primary));
    OK(cuDevicePrimaryCtxRelease(0));
    EXPECT(primary_is_active() && is_known((void *)device));
    OK(cuDevicePrimaryCtxRelease(0));
    EXPECT(!primary_is_active() && !is_known((void *)device));
}
