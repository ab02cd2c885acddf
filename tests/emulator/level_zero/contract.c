/* What Level Zero promises, and what MPICH expects of Intel's driver. */
#include "ze_test.h"

#include <sys/mman.h>
#include <unistd.h>

static ze_memory_allocation_properties_t properties_of(struct gpu gpu, const void *pointer)
{
    ze_memory_allocation_properties_t properties = {ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    OK(zeMemGetAllocProperties(gpu.context, pointer, &properties, NULL));
    return properties;
}

TEST(another_context_knows_each_kind_of_memory)
{
    struct gpu gpu = first_gpu();
    struct gpu library = first_gpu();
    char *device = device_memory(gpu);
    char *host = host_memory(gpu, "");
    void *shared = NULL;
    OK(zeMemAllocShared(gpu.context, &on_device, &on_host, SIZE, 1, gpu.device, &shared));
    EXPECT_EQUAL(properties_of(library, device + 100).type, ZE_MEMORY_TYPE_DEVICE);
    EXPECT_EQUAL(properties_of(library, host).type, ZE_MEMORY_TYPE_HOST);
    EXPECT_EQUAL(properties_of(library, shared).type, ZE_MEMORY_TYPE_SHARED);
    EXPECT_EQUAL(properties_of(library, &gpu).type, ZE_MEMORY_TYPE_UNKNOWN);
    void *base = NULL;
    size_t size = 0;
    OK(zeMemGetAddressRange(library.context, device + 100, &base, &size));
    EXPECT(base == device && size >= SIZE);

    uint64_t id = properties_of(gpu, device).id;
    OK(zeMemFree(gpu.context, device));
    device = device_memory(gpu);
    EXPECT(properties_of(gpu, device).id != id);
    EXPECT_EQUAL(zeMemAllocHost(gpu.context, &on_host, 0, 1, &base),
                 ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    OK(zeMemFree(gpu.context, device));
    OK(zeMemFree(gpu.context, host));
    OK(zeMemFree(gpu.context, shared));
}

TEST(a_recorded_list_runs_when_it_is_submitted_and_signals_its_events)
{
    struct gpu gpu = first_gpu();
    char *device = device_memory(gpu);
    char *source = host_memory(gpu, "there and back");
    char *target = host_memory(gpu, "");
    ze_event_handle_t there = new_event(gpu);
    ze_event_handle_t back = new_event(gpu);
    ze_command_list_handle_t list = NULL;
    ze_command_queue_handle_t queue = NULL;
    OK(zeCommandListCreate(gpu.context, gpu.device,
                           &(ze_command_list_desc_t){ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC}, &list));
    OK(zeCommandQueueCreate(gpu.context, gpu.device,
                            &(ze_command_queue_desc_t){ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC},
                            &queue));
    OK(zeCommandListAppendMemoryCopy(list, device, source, SIZE, there, 0, NULL));
    OK(zeCommandListAppendMemoryCopy(list, target, device, SIZE, back, 1, &there));
    OK(zeCommandListClose(list));
    EXPECT_EQUAL(zeEventQueryStatus(back), ZE_RESULT_NOT_READY);
    OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
    while (zeEventQueryStatus(back) == ZE_RESULT_NOT_READY)
        continue;
    EXPECT_TEXT(target, "there and back");
    OK(zeEventHostReset(back));
    EXPECT_EQUAL(zeEventQueryStatus(back), ZE_RESULT_NOT_READY);
    OK(zeCommandListDestroy(list));
    OK(zeCommandQueueDestroy(queue));
    OK(zeEventDestroy(there));
    OK(zeEventDestroy(back));
}

/* The child inherits the descriptor. MPICH gets it with pidfd_getfd, and puts it in the handle. */
TEST(helper_write_through_ipc)
{
    struct gpu gpu = first_gpu();
    ze_ipc_mem_handle_t handle;
    void *mapped = NULL;
    memcpy(&handle, helper_argument(), sizeof handle);
    OK(zeMemOpenIpcHandle(gpu.context, gpu.device, handle, 0, &mapped));
    EXPECT_EQUAL(properties_of(gpu, mapped).type, ZE_MEMORY_TYPE_DEVICE);
    copy_now(gpu, mapped, "from afar", 10);
    OK(zeMemCloseIpcHandle(gpu.context, mapped));
}

TEST(a_handle_starts_with_a_descriptor_that_another_process_opens_and_the_cpu_maps)
{
    struct gpu gpu = first_gpu();
    char *device = device_memory(gpu);
    ze_ipc_mem_handle_t handle;
    int descriptor;
    OK(zeMemGetIpcHandle(gpu.context, device, &handle));
    memcpy(&descriptor, &handle, sizeof descriptor);
    descriptor = dup(descriptor);
    memcpy(&handle, &descriptor, sizeof descriptor);
    OK(run_in_fresh_process("helper_write_through_ipc", &handle, sizeof handle));
    char text[10] = "";
    copy_now(gpu, text, device, sizeof text);
    EXPECT_TEXT(text, "from afar");
    char *for_cpu = mmap(NULL, SIZE, PROT_READ, MAP_SHARED, descriptor, 0);
    EXPECT(for_cpu != MAP_FAILED && strcmp(for_cpu, "from afar") == 0);
    munmap(for_cpu, SIZE);
    close(descriptor);
    OK(zeMemFree(gpu.context, device));
}
