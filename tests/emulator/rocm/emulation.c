/* What only the software GPU does on ROCm. */
#include "gpu/emulator/control.h"
#include "tests/expect.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hsa/hsa_ext_amd.h>
#include <unistd.h>

#define SIZE (3 << 20)

static void leave_alone(char *device)
{
    hipMemcpy(device, "x", 1, hipMemcpyDefault);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it shares its type with writers. */
static void load_far_end(char *device)
{
    (void)((volatile char *)device)[SIZE - 1];
}

static void hand_to_kernel(char *device)
{
    int ends[2];
    EXPECT(pipe(ends) == 0 && write(ends[1], device, 1) == 1);
    close(ends[0]);
    close(ends[1]);
}

static uint64_t touches_by(void (*use)(char *device))
{
    const struct emulator_control *emulator = dlsym(RTLD_DEFAULT, EMULATOR_CONTROL_SYMBOL);
    uint64_t before = emulator->counts().touched_buffers;
    char *device;
    hipMalloc((void **)&device, SIZE);
    use(device);
    hipFree(device);
    return emulator->counts().touched_buffers - before;
}

TEST(an_access_by_the_cpu_works_and_is_counted_once)
{
    EXPECT_EQUAL(touches_by(leave_alone), 0);
    EXPECT_EQUAL(touches_by(load_far_end), 1);
    EXPECT_EQUAL(touches_by(leave_alone), 0);
    EXPECT_EQUAL(touches_by(hand_to_kernel), 1);
}

TEST(a_copy_is_not_done_until_its_signal_says_so)
{
    char *device;
    char *pinned;
    hsa_signal_t signal;
    hsa_amd_pointer_info_t info = {.size = sizeof info};
    hipMalloc((void **)&device, 1);
    hipHostMalloc((void **)&pinned, 1, 0);
    hipMemcpy(device, "a", 1, hipMemcpyDefault);
    *pinned = 'b';
    hsa_amd_pointer_info(device, &info, NULL, NULL, NULL);
    hsa_signal_create(1, 0, NULL, &signal);
    hsa_amd_memory_async_copy(pinned, info.agentOwner, device, info.agentOwner, 1, 0, NULL, signal);
    EXPECT_EQUAL(hsa_signal_load_scacquire(signal), 1);
    EXPECT_EQUAL(*pinned, 'b');
    EXPECT_EQUAL(hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX,
                                           HSA_WAIT_STATE_ACTIVE),
                 0);
    EXPECT_EQUAL(*pinned, 'a');
    hsa_signal_destroy(signal);
}

TEST(what_is_not_modelled_says_so)
{
    EXPECT_EQUAL(hipMemAdvise(NULL, 1, hipMemAdviseSetReadMostly, 0), hipErrorNotSupported);
}
