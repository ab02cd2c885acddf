/* What libraries do where the standard only advises, or says nothing. No answer lowers a cell. */
#include "gpu/gpu.h"
#include "test_buffer.h"

#include <stdlib.h>
#include <string.h>

static const struct allocator *tested_allocator(void)
{
    return allocator_for(current.memory, "default");
}

static void truncated_receive(void)
{
    int size = (int)strtol(choice_of(current.test_case, "length"), NULL, 10);
    /* Only its first half is given to the receive. */
    struct buffer *buf =
        test_buffer("buf", tested_allocator(), (size_t)size, NULL, (uint64_t)current.rank);
    abandon_on(buffer_upload(buf));
    int code = MPI_SUCCESS;
    if (current.rank == 0)
        CHECK(MPI_Send, buf->data, size, MPI_BYTE, 1, 0, current.comm);
    else
        code = MPI_Recv(buf->data, size / 2, MPI_BYTE, 0, 0, current.comm, MPI_STATUS_IGNORE);
    const char *actual;
    abandon_on(buffer_download(buf, &actual));
    bool overran = ranks_or(buffer_next_difference(buf, actual, &(ptrdiff_t){size / 2}));
    bool reported = ranks_or(code != MPI_SUCCESS);
    test_observe(overran    ? "writes-past-the-buffer"
                 : reported ? "stays-in-the-buffer"
                            : "no-error",
                 "a receive of half of a message of %d bytes", size);
}
TEST("readings", "Q20", truncated_receive,
     {MEMORY("system," GPU_DEVICE_KINDS), AXIS("length", "64", "8192", "1048576")},
     .reading_if_failed = "ends-in-a-failure");

static void broadcast_and_free(int buffers, int size)
{
    size_t mark = resources_mark();
    for (int i = 0; i < buffers; i++) {
        struct buffer *buf = test_buffer("buffer", tested_allocator(), (size_t)size, NULL, 0);
        abandon_on(buffer_upload(buf));
        CHECK_OR_END(MPI_Bcast, buf->data, size, MPI_BYTE, 0, current.comm);
    }
    ranks_barrier();
    resources_release(mark);
    ranks_barrier();
}

/* A real GPU cannot give back memory that another process has mapped. */
static void freed_memory(void)
{
    enum { BUFFERS = 8, SIZE = 4 << 20 };
    skip_if(!gpu_emulator(), "only the software GPU shows what stays mapped");
    uint64_t before = gpu_counts_of_others().mapped_peer_bytes;
    test_begin_prerequisite("MPI_Bcast");
    broadcast_and_free(BUFFERS, SIZE);
    end_if_failed(test_end_prerequisite());
    bool held = ranks_or(gpu_counts_of_others().mapped_peer_bytes >= before + SIZE);
    test_observe(held ? "stays-mapped" : "given-back",
                 "after %d buffers of %d MiB were broadcast and freed", BUFFERS, SIZE >> 20);
}
TEST("readings", "Q21", freed_memory, {MEMORY(GPU_DEVICE_KINDS)}, .optional = true);
