/*
 * What an importer sees when the owner frees memory. The reference leaves that undefined, but the
 * caches of MPI libraries depend on it, so these tests hold what an H100 does.
 */
#include "cuda_test.h"

#include <pthread.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL 1000
#define LARGE (64 << 20)

static int other_process;

/* A real driver does not survive a fork, so this comes before any use of the GPU. */
static void run_pair(void (*owner)(void), void (*importer)(void))
{
    int ends[2];
    OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    bool is_owner = fork() == 0;
    other_process = ends[is_owner];
    close(ends[!is_owner]);
    OK(cudaSetDevice(0));
    if (is_owner) {
        owner();
        /* The memory has to last until the importer is done. */
        EXPECT_EQUAL(read(other_process, &(char){0}, 1), 0);
        return;
    }
    importer();
    close(other_process);
    int status = -1;
    wait(&status);
    OK(status);
}

/* Returns when both processes have called it. */
static void meet(void)
{
    char token = 0;
    EXPECT(write(other_process, &token, 1) == 1 && read(other_process, &token, 1) == 1);
}

static CUipcMemHandle handle_of(const char *memory)
{
    CUipcMemHandle handle = {{0}};
    OK(cuIpcGetMemHandle(&handle, (CUdeviceptr)memory));
    return handle;
}

static bool same_handle(CUipcMemHandle first, CUipcMemHandle second)
{
    return memcmp(&first, &second, sizeof first) == 0;
}

static void send_handle(CUipcMemHandle handle)
{
    EXPECT_EQUAL(write(other_process, &handle, sizeof handle), sizeof handle);
}

static char *share_new(size_t size, int fill)
{
    char *memory = device_memory(size, fill);
    send_handle(handle_of(memory));
    return memory;
}

static CUipcMemHandle receive_handle(void)
{
    CUipcMemHandle handle = {{0}};
    EXPECT_EQUAL(recv(other_process, &handle, sizeof handle, MSG_WAITALL), sizeof handle);
    return handle;
}

static CUresult try_to_open(CUipcMemHandle handle)
{
    return cuIpcOpenMemHandle(&(CUdeviceptr){0}, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
}

static char *open_handle(CUipcMemHandle handle)
{
    CUdeviceptr memory = 0;
    OK(cuIpcOpenMemHandle(&memory, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    return (char *)memory;
}

static CUresult close_handle(const char *memory)
{
    return cuIpcCloseMemHandle((CUdeviceptr)memory);
}

static size_t replaced_size;

static void replace_only_allocation(void)
{
    char *memory = share_new(replaced_size, 1);
    meet();
    OK(cudaFree(memory));
    EXPECT(share_new(replaced_size, 2) == memory);
}

static void see_old_and_new_contents(void)
{
    char *old = open_handle(receive_handle());
    meet();
    CUipcMemHandle handle = receive_handle();
    EXPECT_EQUAL(device_byte(old), 1);
    char *new = open_handle(handle);
    EXPECT(new != old);
    EXPECT_EQUAL(device_byte(new), 2);
    EXPECT_EQUAL(device_byte(old), 1);
    OK(close_handle(old));
    OK(close_handle(new));
}

FRESH_TEST(an_import_keeps_its_contents_while_the_owner_reuses_the_address)
{
    replaced_size = LARGE;
    run_pair(replace_only_allocation, see_old_and_new_contents);
}

FRESH_TEST(a_small_import_keeps_its_contents_once_its_whole_block_is_freed)
{
    replaced_size = SMALL;
    run_pair(replace_only_allocation, see_old_and_new_contents);
}

static void replace_one_of_two(void)
{
    char *kept = share_new(SMALL, 1);
    char *memory = share_new(SMALL, 2);
    CUipcMemHandle handle = handle_of(memory);
    EXPECT(!same_handle(handle, handle_of(kept)));
    EXPECT(same_handle(handle, handle_of(memory + 100)));
    meet();
    OK(cudaFree(memory));
    EXPECT(share_new(SMALL, 3) == memory);
    EXPECT(same_handle(handle, handle_of(memory)));
}

static void see_new_contents(void)
{
    char *kept = open_handle(receive_handle());
    char *old = open_handle(receive_handle());
    CUdeviceptr base = 0;
    size_t size = 0;
    EXPECT(old > kept && old < kept + (2 << 20));
    OK(cuMemGetAddressRange(&base, &size, (CUdeviceptr)old));
    EXPECT(base == (CUdeviceptr)old && size == SMALL);
    EXPECT_EQUAL(device_byte(old), 2);
    meet();
    CUipcMemHandle handle = receive_handle();
    EXPECT_EQUAL(device_byte(old), 3);
    EXPECT(open_handle(handle) == old);
    OK(close_handle(kept));
    OK(close_handle(old));
    OK(close_handle(old));
    EXPECT_EQUAL(close_handle(old), CUDA_ERROR_INVALID_VALUE);
}

FRESH_TEST(a_small_import_sees_the_next_allocation_while_its_block_lives)
{
    run_pair(replace_one_of_two, see_new_contents);
}

static void watch_free_memory(void)
{
    char *memory = share_new(LARGE, 1);
    meet();
    size_t before = free_device_bytes();
    OK(cudaFree(memory));
    EXPECT(free_device_bytes() < before + LARGE / 2);
    meet();
}

static void close_late(void)
{
    char *memory = open_handle(receive_handle());
    meet();
    meet();
    OK(close_handle(memory));
}

FRESH_TEST(freed_memory_is_in_use_while_an_importer_has_it_open)
{
    run_pair(watch_free_memory, close_late);
}

static void share_freed(void)
{
    char *memory = device_memory(4 << 20, 1);
    CUipcMemHandle handle = handle_of(memory);
    OK(cudaFree(memory));
    send_handle(handle);
}

static void fail_to_open(void)
{
    EXPECT_EQUAL(try_to_open(receive_handle()), CUDA_ERROR_INVALID_VALUE);
}

FRESH_TEST(a_handle_of_freed_memory_does_not_open)
{
    run_pair(share_freed, fail_to_open);
}

static void share_large(void)
{
    share_new(LARGE, 1);
}

static void *close_without_context(void *memory)
{
    EXPECT_EQUAL(close_handle(memory), CUDA_ERROR_INVALID_CONTEXT);
    return NULL;
}

static void open_and_close_wrongly(void)
{
    CUipcMemHandle handle = receive_handle();
    char *memory = open_handle(handle);
    EXPECT_EQUAL(cuIpcOpenMemHandle(&(CUdeviceptr){0}, handle, 0), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQUAL(close_handle(memory + 256), CUDA_ERROR_INVALID_VALUE);

    CUcontext second;
    OK(cuCtxCreate_v2(&second, 0, 0));
    EXPECT_EQUAL(try_to_open(handle), CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxDestroy(second));

    pthread_t thread;
    OK(pthread_create(&thread, NULL, close_without_context, memory));
    OK(pthread_join(thread, NULL));
    OK(close_handle(memory));
}

FRESH_TEST(an_import_needs_the_flag_one_context_and_its_base_address)
{
    run_pair(share_large, open_and_close_wrongly);
}
