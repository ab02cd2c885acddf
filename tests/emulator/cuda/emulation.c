/* What the software GPU does on purpose, and a real one need not. */
#include "cuda_test.h"
#include "gpu/emulator/control.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct emulator_control *control(void)
{
    return dlsym(RTLD_DEFAULT, EMULATOR_CONTROL_SYMBOL);
}

static bool cpu_reaches(const void *address)
{
    int ends[2];
    OK(pipe(ends));
    bool reached = write(ends[1], address, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return reached;
}

TEST(a_kernel_that_comes_only_as_machine_code_is_refused)
{
    CUmodule module;
    CUfunction function;
    OK(cudaSetDevice(0));
    OK(cuModuleLoadFatBinary(&module, "\177ELF"));
    OK(cuModuleGetFunction(&function, module, "kernel"));
    EXPECT_EQUAL(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
                 CUDA_ERROR_NOT_SUPPORTED);
    OK(cuModuleUnload(module));
}

TEST(device_memory_can_be_exposed_and_concealed_again)
{
    char *device = device_memory(100, 4);
    char *other = device_memory(100, 5);
    EXPECT(!control()->expose(&device));
    EXPECT(control()->expose(device + 99));
    EXPECT(cpu_reaches(device) && device[0] == 4 && !cpu_reaches(other));
    control()->conceal();
    EXPECT(!cpu_reaches(device));
    EXPECT(control()->expose(device));
    OK(cudaFree(device));
    EXPECT(device_memory(100, 0) == device); /* freed addresses come back */
    EXPECT(!cpu_reaches(device));
    OK(cudaFree(device));
    OK(cudaFree(other));
}

TEST(an_asynchronous_copy_finishes_late)
{
    char *device = device_memory(64, 3);
    char *pinned = NULL;
    cudaStream_t stream;
    OK(cudaMallocHost((void **)&pinned, 64));
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    pinned[0] = 0;
    OK(cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDefault, stream));
    EXPECT_EQUAL(device_byte(device), 3); /* other work does not hurry it */
    EXPECT_EQUAL(cudaStreamQuery(stream), cudaErrorNotReady);
    EXPECT_EQUAL(pinned[0], 0);
    OK(cudaStreamSynchronize(stream));
    EXPECT_EQUAL(pinned[0], 3);
    OK(cudaStreamDestroy(stream));
    OK(cudaFreeHost(pinned));
    OK(cudaFree(device));
}

/* Runs in a child, which the software GPU allows after a fork. */
static bool import_until_told(cudaIpcMemHandle_t handle, int parent)
{
    char *imported = NULL;
    char token = 0;
    cudaIpcOpenMemHandle((void **)&imported, handle, cudaIpcMemLazyEnablePeerAccess);
    bool met = write(parent, &token, 1) == 1 && read(parent, &token, 1) == 1;
    uint64_t copies = control()->counts().ipc_copies;
    return met && device_byte(imported) == 1 && control()->counts().ipc_copies == copies + 1 &&
           control()->expose(imported) && imported[0] == 1 &&
           cudaIpcCloseMemHandle(imported) == cudaSuccess;
}

TEST(a_reused_address_has_other_memory_and_closing_gives_the_old_back)
{
    int ends[2];
    char token = 0;
    cudaIpcMemHandle_t handle;
    OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    size_t before = free_device_bytes();
    char *memory = device_memory(4 << 20, 1);
    OK(cudaIpcGetMemHandle(&handle, memory));
    fflush(stdout);
    if (fork() == 0)
        _exit(!import_until_told(handle, ends[1]));
    close(ends[1]);
    EXPECT_EQUAL(read(ends[0], &token, 1), 1);
    OK(cudaFree(memory));
    EXPECT(device_memory(4 << 20, 2) == memory);
    EXPECT(control()->expose(memory) && memory[0] == 2);
    OK(cudaFree(memory));
    EXPECT_EQUAL(free_device_bytes(), before - (4 << 20));
    EXPECT_EQUAL(write(ends[0], &token, 1), 1);
    int status = -1;
    wait(&status);
    OK(status);
    EXPECT_EQUAL(free_device_bytes(), before);
    close(ends[0]);
}

/* A real driver may crash on these. */
FRESH_TEST(the_handles_from_before_a_reset_are_refused)
{
    cudaStream_t stream;
    cudaEvent_t event;
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&event));
    OK(cudaDeviceReset());
    EXPECT_EQUAL(cuCtxGetApiVersion(NULL, &(unsigned){0}), CUDA_ERROR_INVALID_CONTEXT);
    OK(cudaSetDevice(0));
    EXPECT_EQUAL(cuEventQuery(event), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EXPECT_EQUAL(cuStreamQuery(stream), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EXPECT_EQUAL(cuEventDestroy(event), CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

static char last_call[96];
static enum emulator_limit last_limit;

static void note_limit(enum emulator_limit limit, const char *call)
{
    last_limit = limit;
    snprintf(last_call, sizeof last_call, "%s", call);
}

TEST(what_is_not_modelled_is_refused_and_reported)
{
    control()->observe_limits(note_limit);
    OK(cudaFree(NULL));
    EXPECT_EQUAL(cuModuleLoad(&(CUmodule){NULL}, "x"), CUDA_ERROR_NOT_SUPPORTED);
    EXPECT_TEXT(last_call, "cuModuleLoad");
    EXPECT_EQUAL(cuDeviceGetAttribute(&(int){0}, CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 0),
                 CUDA_ERROR_NOT_SUPPORTED);
    EXPECT_TEXT(last_call, "cuDeviceGetAttribute(32)");
    EXPECT_EQUAL(last_limit, EMULATOR_UNMODELLED);
    CUmodule module;
    CUfunction function;
    OK(cuModuleLoadData(&module, ".entry together() { bar.sync 0; }"));
    OK(cuModuleGetFunction(&function, module, "together"));
    EXPECT_EQUAL(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
                 CUDA_ERROR_NOT_SUPPORTED);
    EXPECT_TEXT(last_call, "together, whose PTX has the unsupported 'bar.sync'");
    EXPECT_EQUAL(last_limit, EMULATOR_KERNEL);
}
