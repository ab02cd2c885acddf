/* What HIP and HSA promise. It uses only their public interfaces, so it runs on hardware too. */
#include "gpu/rocm/hip_versions.h"
#include "tests/expect.h"

#include <hsa/hsa_ext_amd.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) EXPECT_EQUAL(call, 0)
#define SIZE 8192

static hsa_amd_pointer_info_t info_on(const void *pointer)
{
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    OK(hsa_amd_pointer_info(pointer, &info, NULL, NULL, NULL));
    return info;
}

static hsa_device_type_t owner_of(const void *pointer)
{
    hsa_device_type_t type = HSA_DEVICE_TYPE_DSP;
    OK(hsa_agent_get_info(info_on(pointer).agentOwner, HSA_AGENT_INFO_DEVICE, &type));
    return type;
}

#define MANAGED (-1)

static int type_of(const void *pointer)
{
    hipPointerAttribute_t attributes = {0};
    OK(hipPointerGetAttributes(&attributes, pointer));
    return attributes.isManaged ? MANAGED : (int)attributes.MEMORY_TYPE;
}

TEST(helper_before_init)
{
    hsa_signal_t signal;
    EXPECT_EQUAL(hsa_signal_create(1, 0, NULL, &signal), HSA_STATUS_ERROR_NOT_INITIALIZED);
    OK(hsa_init());
    OK(hsa_signal_create(1, 0, NULL, &signal));
    OK(hsa_signal_destroy(signal));
}

TEST(hsa_needs_its_init)
{
    OK(run_in_fresh_process("helper_before_init", NULL, 0));
}

TEST(both_interfaces_know_each_kind_of_memory)
{
    char *device;
    char *pinned;
    char *managed;
    char *plain = aligned_alloc(4096, SIZE);
    OK(hipMalloc((void **)&device, SIZE));
    OK(hipHostMalloc((void **)&pinned, SIZE, hipHostMallocDefault));
    OK(hipMallocManaged((void **)&managed, SIZE, hipMemAttachGlobal));
    EXPECT_EQUAL(type_of(device + 100), hipMemoryTypeDevice);
    EXPECT_EQUAL(type_of(pinned), hipMemoryTypeHost);
    EXPECT_EQUAL(type_of(managed), MANAGED);
    EXPECT_EQUAL(info_on(device + 100).type, HSA_EXT_POINTER_TYPE_HSA);
    EXPECT_EQUAL(owner_of(device), HSA_DEVICE_TYPE_GPU);
    EXPECT_EQUAL(owner_of(pinned), HSA_DEVICE_TYPE_CPU);

    EXPECT_EQUAL(info_on(plain).type, HSA_EXT_POINTER_TYPE_UNKNOWN);
    OK(hipHostRegister(plain, SIZE, hipHostRegisterDefault));
    EXPECT_EQUAL(type_of(plain), hipMemoryTypeHost);
    OK(hipHostUnregister(plain));
    EXPECT(hipHostUnregister(plain) != hipSuccess);
    EXPECT(hipFree(plain) != hipSuccess);
    OK(hipFree(device));
    OK(hipFree(managed));
    OK(hipHostFree(pinned));
    free(plain);
}

TEST(a_copy_takes_one_from_its_signal_when_the_data_is_there)
{
    char *device;
    char *pinned;
    char back[SIZE];
    hsa_signal_t signal;
    OK(hipMalloc((void **)&device, SIZE));
    OK(hipHostMalloc((void **)&pinned, SIZE, hipHostMallocDefault));
    memset(pinned, 7, SIZE);
    hsa_agent_t gpu = info_on(device).agentOwner;
    OK(hsa_signal_create(1, 0, NULL, &signal));
    OK(hsa_amd_memory_async_copy(device, gpu, pinned, gpu, SIZE, 0, NULL, signal));
    while (hsa_signal_load_scacquire(signal) != 0)
        continue;
    OK(hipMemcpy(back, device, SIZE, hipMemcpyDefault));
    EXPECT(memcmp(back, pinned, SIZE) == 0);
    EXPECT(hipMemcpy(back, device + 1, SIZE, hipMemcpyDefault) != hipSuccess);
    OK(hsa_signal_destroy(signal));
    OK(hipFree(device));
    OK(hipHostFree(pinned));
}

struct export
{
    hsa_amd_ipc_memory_t handle;
    size_t size, offset;
};

TEST(helper_write_through_ipc)
{
    struct export export;
    char *mapped;
    memcpy(&export, helper_argument(), sizeof export);
    OK(hsa_init());
    OK(hsa_amd_ipc_memory_attach(&export.handle, export.size, 0, NULL, (void **)&mapped));
    EXPECT_EQUAL(info_on(mapped).type, HSA_EXT_POINTER_TYPE_IPC);
    OK(hsa_memory_copy(mapped + export.offset, "from afar", 10));
    OK(hsa_amd_ipc_memory_detach(mapped));
}

TEST(another_process_reaches_exported_memory)
{
    char *device;
    char text[10] = "";
    OK(hipMalloc((void **)&device, SIZE));
    hsa_amd_pointer_info_t info = info_on(device);
    struct export export = {.size = info.sizeInBytes,
                            .offset = (size_t)(device - (char *)info.agentBaseAddress)};
    OK(hsa_amd_ipc_memory_create(info.agentBaseAddress, info.sizeInBytes, &export.handle));
    OK(run_in_fresh_process("helper_write_through_ipc", &export, sizeof export));
    OK(hipMemcpy(text, device, sizeof text, hipMemcpyDefault));
    EXPECT_TEXT(text, "from afar");
    OK(hipFree(device));
}
