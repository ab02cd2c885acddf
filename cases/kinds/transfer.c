#include "transfer.h"

#include "cases/element.h"
#include "suite.h"

#include <string.h>

static void compute(struct buffer *buffer, unsigned ranks)
{
    struct contribution data = {running_trial()->seed, OP_SUM, ranks};
    if (ranks != NOISE)
        elements_compute(&elements[ELEMENT_INT], data, TRANSFER_COUNT, buffer->image);
}

static struct buffer *filled(const struct allocator *allocator, void *memory, unsigned ranks)
{
    struct buffer *buffer = kept_buffer(ranks == NOISE ? "the output" : "the input", allocator,
                                        TRANSFER_BYTES, memory, ranks);
    compute(buffer, ranks);
    need_memory(buffer_upload(buffer));
    return buffer;
}

struct buffer *numbers_in(void *memory, unsigned ranks)
{
    return filled(allocator_for("system", "default"), memory, ranks);
}

struct buffer *numbers(const char *kind, MPI_Comm comm, unsigned ranks)
{
    const struct allocator *allocator = allocator_for(kind, "default");
    if (allocator) {
        skip_if(!allocator_works(allocator), "this GPU cannot allocate %s", kind);
        return filled(allocator, NULL, ranks);
    }
    const char *procedure =
        strcmp(kind, "mpi:win_allocate") == 0 ? "MPI_Win_allocate" : "MPI_Win_allocate_shared";
    return numbers_in(make_from(constructor_named(procedure), comm, MPI_INFO_NULL)->memory, ranks);
}

void expect_numbers(struct buffer *buffer, unsigned ranks, const char *name)
{
    compute(buffer, ranks);
    expect_image(buffer, name);
}

void exchange_messages(MPI_Comm comm, const char *kind)
{
    int rank = running_trial()->rank;
    int size;
    int is_inter;
    PMPI_Comm_size(comm, &size);
    PMPI_Comm_test_inter(comm, &is_inter);
    int peer = size == 2 ? 1 - rank : 0;
    /* MPI_Comm_split_type leaves a rank alone on its host. */
    int sender = size == 2 || is_inter ? 1 - rank : rank;
    struct buffer *out = numbers(kind, comm, 1U << rank);
    struct buffer *in = numbers(kind, comm, NOISE);
    SAFE(MPI_Sendrecv, out->data, TRANSFER_COUNT, MPI_INT, peer, 0, in->data, TRANSFER_COUNT,
         MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
    expect_numbers(in, 1U << sender, "recvbuf");
    if (size == 2) {
        SAFE(MPI_Bcast, out->data, TRANSFER_COUNT, MPI_INT, 1, comm);
        expect_numbers(out, 1U << 1, "the broadcast's buffer");
    }
}

static void put_each_way(const struct probe *p, const struct object *object, const char *kind)
{
    struct buffer *origin = numbers(kind, p->comm, 1U << p->rank);
    struct buffer *target = numbers_in(object->memory, NOISE);
    MPI_Aint start = BUFFER_GUARD;
    MPI_Aint starts[2];
    if (object->is_dynamic)
        PMPI_Get_address(target->data, &start);
    ranks_gather(&start, sizeof start, starts);
    int peer = 1 - p->rank;
    SAFE(MPI_Win_fence, 0, object->window);
    SAFE(MPI_Put, origin->data, TRANSFER_COUNT, MPI_INT, peer, starts[peer], TRANSFER_COUNT,
         MPI_INT, object->window);
    SAFE(MPI_Win_fence, MPI_MODE_NOSUCCEED, object->window);
    expect_numbers(target, 1U << peer, "the window");
}

static void write_and_read(const struct probe *p, const struct object *object, const char *kind)
{
    struct buffer *out = numbers(kind, p->comm, 1U << p->rank);
    struct buffer *in = numbers(kind, p->comm, NOISE);
    MPI_Offset offset = p->rank * (MPI_Offset)TRANSFER_BYTES;
    SAFE(MPI_File_write_at, object->file, offset, out->data, TRANSFER_COUNT, MPI_INT,
         MPI_STATUS_IGNORE);
    SAFE(MPI_File_read_at, object->file, offset, in->data, TRANSFER_COUNT, MPI_INT,
         MPI_STATUS_IGNORE);
    expect_numbers(in, 1U << p->rank, "what was read back");
}

void move_data(const struct probe *p, const struct object *object, const char *kind)
{
    switch (object->type) {
    case WINDOW: put_each_way(p, object, kind); break;
    case FILE_HANDLE: write_and_read(p, object, kind); break;
    default: exchange_messages(object->comm, kind);
    }
}
