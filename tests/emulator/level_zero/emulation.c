/* What the software GPU does on purpose, and a real one need not. */
#include "ze_test.h"

#include <errno.h>
#include <unistd.h>

TEST(an_asynchronous_copy_finishes_late)
{
    struct gpu gpu = first_gpu();
    char *device = device_memory(gpu);
    char *host = host_memory(gpu, "old");
    copy_now(gpu, device, "new", 4);
    ze_event_handle_t event = new_event(gpu);
    ze_command_list_handle_t list = immediate_list(gpu, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    OK(zeCommandListAppendMemoryCopy(list, host, device, 4, event, 0, NULL));
    EXPECT_EQUAL(zeEventQueryStatus(event), ZE_RESULT_NOT_READY);
    EXPECT_TEXT(host, "old");
    OK(zeEventHostSynchronize(event, UINT64_MAX));
    EXPECT_TEXT(host, "new");
    EXPECT(zeCommandListAppendMemoryCopy(list, host, device + 1, SIZE, NULL, 0, NULL) != 0);
    OK(zeCommandListDestroy(list));
    OK(zeEventDestroy(event));
}

TEST(the_cpu_does_not_reach_device_memory_at_its_own_address)
{
    int ends[2];
    OK(pipe(ends));
    EXPECT(write(ends[1], device_memory(first_gpu()), 1) == -1 && errno == EFAULT);
}

TEST(kernels_are_refused)
{
    struct gpu gpu = first_gpu();
    EXPECT_EQUAL(zeModuleCreate(gpu.context, gpu.device, NULL, NULL, NULL),
                 ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}
