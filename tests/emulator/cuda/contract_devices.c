/* Several GPUs. On hardware with one, those tests say so and check nothing. */
#include "cuda_test.h"

#include <dlfcn.h>
#include <stdio.h>

static bool has_two_gpus(void)
{
    int count = 0;
    setenv("MPIKINDS_EMULATED_GPUS", "2", 1);
    OK(cudaGetDeviceCount(&count));
    if (count < 2)
        puts("not tested, as this machine has one GPU:");
    return count >= 2;
}

FRESH_TEST(memory_streams_and_events_belong_to_the_device_that_was_current)
{
    if (!has_two_gpus())
        return;
    cudaStream_t of_second;
    cudaEvent_t of_first;
    char *first = device_memory(4, 0);
    OK(cudaEventCreate(&of_first));
    OK(cudaSetDevice(1));
    char *second = device_memory(4, 7);
    OK(cudaStreamCreate(&of_second));
    OK(cudaSetDevice(0));
    EXPECT_EQUAL(attribute_of(second, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL), 1);
    EXPECT_EQUAL(cudaEventRecord(of_first, of_second), cudaErrorInvalidResourceHandle);
    EXPECT_EQUAL(launch_increment(first, of_second), CUDA_ERROR_INVALID_HANDLE);
    OK(cudaMemcpyAsync(first, second, 4, cudaMemcpyDefault, of_second));
    OK(cudaStreamSynchronize(of_second));
    EXPECT_EQUAL(device_byte(first), 7);
    OK(cudaEventDestroy(of_first));
}

/* `setting` matters only to the software GPU. */
static void try_peer_access(const char *setting)
{
    setenv("MPIKINDS_EMULATED_PEER_ACCESS", setting, 1);
    if (!has_two_gpus())
        return;
    int can_access = -1;
    char *first = device_memory(4, 0);
    OK(cudaSetDevice(1));
    OK(cudaDeviceCanAccessPeer(&can_access, 1, 0));
    EXPECT_EQUAL(cudaDeviceEnablePeerAccess(0, 0), can_access ? 0 : cudaErrorPeerAccessUnsupported);
    if (can_access)
        EXPECT_EQUAL(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessAlreadyEnabled);
    OK(launch_increment(first, NULL));
    EXPECT_EQUAL(cudaDeviceSynchronize(), can_access ? 0 : cudaErrorIllegalAddress);
}

FRESH_TEST(a_kernel_reaches_a_peer_once_that_is_enabled)
{
    try_peer_access("yes");
}

FRESH_TEST(a_kernel_does_not_reach_a_gpu_that_is_no_peer)
{
    try_peer_access("no");
}

struct offer {
    cudaIpcMemHandle_t handle;
    int can_access;
};

TEST(helper_open_from_the_second_gpu_alone)
{
    struct offer offer;
    int count = 0;
    char *opened = NULL;
    memcpy(&offer, helper_argument(), sizeof offer);
    setenv("CUDA_VISIBLE_DEVICES", "1", 1);
    OK(cudaGetDeviceCount(&count));
    EXPECT_EQUAL(count, 1);
    EXPECT_EQUAL(
        cudaIpcOpenMemHandle((void **)&opened, offer.handle, cudaIpcMemLazyEnablePeerAccess),
        offer.can_access ? 0 : cudaErrorPeerAccessUnsupported);
    if (offer.can_access)
        EXPECT_EQUAL(device_byte(opened), 9);
}

static void try_ipc(const char *setting)
{
    setenv("MPIKINDS_EMULATED_PEER_ACCESS", setting, 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    if (!has_two_gpus())
        return;
    struct offer offer;
    OK(cudaIpcGetMemHandle(&offer.handle, device_memory(4, 9)));
    OK(cudaDeviceCanAccessPeer(&offer.can_access, 1, 0));
    OK(run_in_fresh_process("helper_open_from_the_second_gpu_alone", &offer, sizeof offer));
}

FRESH_TEST(a_process_opens_the_memory_of_a_peer_that_it_does_not_see)
{
    try_ipc("yes");
}

FRESH_TEST(it_does_not_open_that_of_a_gpu_that_is_no_peer)
{
    try_ipc("no");
}

/* nvml.h is often missing, and UCX loads the library by name as well. */
FRESH_TEST(nvml_answers_the_queries_for_links_and_fabric)
{
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    EXPECT(nvml);
    if (!nvml)
        return;
    int (*start)(void) = dlsym(nvml, "nvmlInit_v2");
    int (*get_device)(unsigned, void **) = dlsym(nvml, "nvmlDeviceGetHandleByIndex_v2");
    int (*get_fields)(void *, int, void *) = dlsym(nvml, "nvmlDeviceGetFieldValues");
    int (*get_fabric)(void *, void *) = dlsym(nvml, "nvmlDeviceGetGpuFabricInfo");
    enum { NVLINK_LINK_COUNT = 91, NOT_SUPPORTED = 3, FABRIC_COMPLETED = 3 };
    struct {
        unsigned field, scope;
        long long times[2];
        int type, result;
        long long value;
    } links = {NVLINK_LINK_COUNT, .result = -1};
    struct {
        unsigned char cluster_status_and_clique[24], state, padding[3];
    } fabric = {.state = 0xff};
    void *device = NULL;
    OK(start());
    OK(get_device(0, &device));
    OK(get_fields(device, 1, &links));
    EXPECT(links.result == 0 || links.result == NOT_SUPPORTED);
    OK(get_fabric(device, &fabric));
    EXPECT(fabric.state <= FABRIC_COMPLETED);
}
