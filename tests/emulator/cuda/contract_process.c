/* Start-up, contexts, and memory as other processes and the CPU see it. */
#include "cuda_test.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

TEST(helper_start_up)
{
    int count = 0;
    CUdeviceptr pointer;
    CUcontext context = (CUcontext)&count;
    EXPECT_EQUAL(cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
    EXPECT_EQUAL(cuCtxGetCurrent(&context), CUDA_ERROR_NOT_INITIALIZED);
    OK(cuInit(0));
    OK(cuDeviceGetCount(&count));
    EXPECT_EQUAL(cuDeviceGet(&(CUdevice){0}, count), CUDA_ERROR_INVALID_DEVICE);
    OK(cuCtxGetCurrent(&context));
    EXPECT(context == NULL);
    EXPECT_EQUAL(cuMemAlloc(&pointer, 1), CUDA_ERROR_INVALID_CONTEXT);

    int active = 1;
    OK(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &active));
    EXPECT(!active);
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxPushCurrent(context));
    OK(cuMemAlloc(&pointer, 1));
    OK(cuMemFree(pointer));
    OK(cuCtxPopCurrent(&context));
    EXPECT_EQUAL(cuCtxPopCurrent(&context), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(the_driver_needs_cuinit_and_a_context)
{
    OK(run_in_fresh_process("helper_start_up", NULL, 0));
}

TEST(a_created_context_is_current_and_owns_what_is_allocated_in_it)
{
    CUcontext primary;
    CUcontext created;
    CUcontext seen;
    void *memory;
    OK(cudaSetDevice(0));
    OK(cuCtxGetCurrent(&primary));
    OK(cuCtxCreate_v2(&created, 0, 0));
    EXPECT(created != primary);
    OK(cudaMalloc(&memory, 1));
    OK(cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)memory));
    EXPECT(seen == created);
    OK(cudaFree(memory));
    OK(cuCtxDestroy(created));
    OK(cuCtxGetCurrent(&seen));
    EXPECT(seen == primary);
}

static void *current_context(void *unused)
{
    CUcontext context = unused;
    OK(cuCtxGetCurrent(&context));
    return context;
}

TEST(a_new_thread_has_no_context)
{
    pthread_t thread;
    void *context = &thread;
    OK(cudaSetDevice(0));
    EXPECT(current_context(NULL) != NULL);
    OK(pthread_create(&thread, NULL, current_context, &context));
    OK(pthread_join(thread, &context));
    EXPECT(context == NULL);
}

TEST(the_device_is_described_alike_by_both_interfaces)
{
    struct cudaDeviceProp properties;
    char name[256];
    int mode = -1;
    void *function = NULL;
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cuDeviceGetName(name, sizeof name, 0));
    EXPECT_TEXT(properties.name, name);
    EXPECT(properties.unifiedAddressing);
    OK(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, 0));
    EXPECT_EQUAL(mode, cudaComputeModeDefault);
    OK(cuGetProcAddress("cuCtxSetFlags", &function, 12010, CU_GET_PROC_ADDRESS_DEFAULT, NULL));
    EXPECT(function != NULL);
}

TEST(functions_with_unusual_declarations_exist)
{
    EXPECT(dlsym(RTLD_DEFAULT, "cuLinkComplete") && dlsym(RTLD_DEFAULT, "cuLinkDestroy"));
    struct cudaChannelFormatDesc format =
        cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindFloat);
    EXPECT(format.x == 8 && format.y == 16 && format.f == cudaChannelFormatKindFloat);
}

TEST(helper_import)
{
    const cudaIpcMemHandle_t *handle = helper_argument();
    char *memory = NULL;
    void *again = NULL;
    OK(cudaIpcOpenMemHandle((void **)&memory, *handle, cudaIpcMemLazyEnablePeerAccess));
    OK(cudaIpcOpenMemHandle(&again, *handle, cudaIpcMemLazyEnablePeerAccess));
    EXPECT(again == memory);
    OK(cudaIpcCloseMemHandle(again));
    EXPECT_EQUAL(device_byte(memory + 100), 1);
    OK(cudaMemset(memory + 200, 2, 1));
    OK(cudaDeviceSynchronize());
    OK(cudaIpcCloseMemHandle(memory));
}

TEST(another_process_reaches_exported_memory_and_this_one_may_not_open_it)
{
    char *other = device_memory(5000, 9);
    char *memory = device_memory(4 << 20, 1);
    cudaIpcMemHandle_t handle;
    OK(cudaIpcGetMemHandle(&handle, memory));
    OK(run_in_fresh_process("helper_import", &handle, sizeof handle));
    EXPECT_EQUAL(device_byte(memory + 200), 2);
    EXPECT(cudaIpcOpenMemHandle(&(void *){NULL}, handle, cudaIpcMemLazyEnablePeerAccess) !=
           cudaSuccess);
    cudaGetLastError();
    OK(cudaFree(memory));
    OK(cudaFree(other));
}

TEST(helper_touch)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    EXPECT_EQUAL(*(volatile char *)device_memory(16, 0), 0);
}

TEST(neither_the_cpu_nor_the_kernel_reaches_device_memory)
{
    EXPECT_EQUAL(run_in_fresh_process("helper_touch", NULL, 0), 128 + SIGSEGV);
    int ends[2];
    char *device = device_memory(16, 0);
    OK(pipe(ends));
    EXPECT(write(ends[1], device, 16) < 0 && errno == EFAULT);
    close(ends[0]);
    close(ends[1]);
    OK(cudaFree(device));
}
