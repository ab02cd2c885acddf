/* HIP's events, IPC and several devices, as its reference and its source have them. */
#include "gpu/rocm/hip_versions.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

#define OK(call) EXPECT_EQUAL(call, 0)
#define SIZE 8192

static char *device_text(const char *text)
{
    char *device = NULL;
    OK(hipMalloc((void **)&device, SIZE));
    OK(hipMemcpy(device, text, strlen(text) + 1, hipMemcpyDefault));
    return device;
}

static void note_call(hipStream_t stream, hipError_t error, void *called)
{
    *(bool *)called = stream && error == hipSuccess;
}

TEST(an_event_and_a_callback_follow_the_work_before_them)
{
    char *device = device_text("copied");
    char *pinned = NULL;
    bool called = false;
    hipStream_t streams[2];
    hipEvent_t event;
    OK(hipHostMalloc((void **)&pinned, SIZE, hipHostMallocDefault));
    OK(hipStreamCreateWithFlags(&streams[0], hipStreamNonBlocking));
    OK(hipStreamCreateWithFlags(&streams[1], hipStreamNonBlocking));
    OK(hipEventCreateWithFlags(&event, hipEventDisableTiming));
    OK(hipEventQuery(event));
    OK(hipMemcpyAsync(pinned, device, SIZE, hipMemcpyDefault, streams[0]));
    OK(hipEventRecord(event, streams[0]));
    OK(hipStreamWaitEvent(streams[1], event, 0));
    OK(hipStreamAddCallback(streams[1], note_call, &called, 0));
    OK(hipStreamSynchronize(streams[1]));
    OK(hipEventQuery(event));
    EXPECT(called);
    EXPECT_TEXT(pinned, "copied");
    OK(hipEventDestroy(event));
    OK(hipHostFree(pinned));
    OK(hipFree(device));
}

TEST(a_pointer_has_a_range_and_an_id_that_is_not_used_again)
{
    uint32_t ids[2];
    for (int i = 0; i < 2; i++) {
        char *device = device_text("");
        hipDeviceptr_t base;
        size_t size;
        OK(hipMemGetAddressRange(&base, &size, device + 100));
        EXPECT(base == device && size == SIZE);
        OK(hipPointerGetAttribute(&ids[i], HIP_POINTER_ATTRIBUTE_BUFFER_ID, device));
        EXPECT_EQUAL(hipMemGetAddressRange(&base, &size, &size), hipErrorNotFound);
        OK(hipFree(device));
    }
    EXPECT(ids[0] != ids[1]);
}

TEST(helper_read_through_hip_ipc)
{
    hipIpcMemHandle_t handle;
    void *opened = NULL;
    char text[6] = "";
    memcpy(&handle, helper_argument(), sizeof handle);
    OK(hipIpcOpenMemHandle(&opened, handle, hipIpcMemLazyEnablePeerAccess));
    OK(hipMemcpy(text, opened, sizeof text, hipMemcpyDefault));
    EXPECT_TEXT(text, "there");
    OK(hipIpcCloseMemHandle(opened));
}

TEST(a_handle_keeps_the_place_of_an_interior_pointer)
{
    char *device = device_text("hello there");
    hipIpcMemHandle_t handle;
    OK(hipIpcGetMemHandle(&handle, device + 6));
    OK(run_in_fresh_process("helper_read_through_hip_ipc", &handle, sizeof handle));
    OK(hipFree(device));
}

TEST(helper_two_devices)
{
    int count = 0;
    setenv("MPIKINDS_EMULATED_GPUS", "2", 1);
    OK(hipGetDeviceCount(&count));
    if (count < 2)
        return;
    int can_access = 0;
    hipEvent_t of_first;
    hipStream_t of_second;
    hipPointerAttribute_t attributes;
    OK(hipEventCreate(&of_first));
    OK(hipSetDevice(1));
    OK(hipStreamCreate(&of_second));
    OK(hipPointerGetAttributes(&attributes, device_text("")));
    EXPECT_EQUAL(attributes.device, 1);
    EXPECT_EQUAL(hipEventRecord(of_first, of_second), hipErrorInvalidHandle);
    OK(hipDeviceCanAccessPeer(&can_access, 1, 0));
    EXPECT_EQUAL(hipDeviceEnablePeerAccess(0, 0), can_access ? 0 : hipErrorInvalidDevice);
    EXPECT_EQUAL(hipSetDevice(count), hipErrorInvalidDevice);
    OK(hipEventDestroy(of_first));
}

TEST(memory_streams_and_events_belong_to_the_device_that_was_current)
{
    OK(run_in_fresh_process("helper_two_devices", NULL, 0));
}
