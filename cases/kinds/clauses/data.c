/* A kind that the library reports must work. A host control runs the same on system memory. */
#include "cases/kinds/transfer.h"
#include "gpu/gpu.h"

#include <string.h>

#define ALL_KINDS "system,mpi," GPU_VENDOR_KINDS

static void reported_by_world(void)
{
    const char *kind = current.memory;
    skip_if(!covers(kinds_of(given.origin), current.test_case->memory),
            "MPI_COMM_WORLD does not report %s", kind);
    exchange_messages(make_from(constructor_named("MPI_Comm_dup"), given.comm, MPI_INFO_NULL)->comm,
                      kind);
}
TEST("kinds", "SES-6", reported_by_world, {FROM(WORLD | LAUNCHED_GPU), MEMORY(ALL_KINDS)});

/* A communicator of a session that was granted the request. */
static MPI_Comm requesting(const char *request, const char *kind)
{
    const struct object *session = session_with(info_with(KINDS, request));
    skip_if(!covers(kinds_of(session), kind), "the library does not report %s", kind);
    return communicator_of(session);
}

static void granted_on_request(void)
{
    const char *kind = current.memory;
    MPI_Comm comm = requesting(kind, kind);
    if (kind_is_gpu(kind)) {
        const char *restrictor = gpu->restrictor_of(numbers(kind, comm, NOISE)->data);
        if (strcmp(restrictor, strchr(kind, ':') + 1) != 0)
            test_abandon("the GPU's runtime takes the suite's %s for '%s'", kind, restrictor);
    }
    exchange_messages(comm, kind);
}
TEST("kinds", "KND-1", granted_on_request, {FROM(WORLD), MEMORY("system,mpi")});
TEST("kinds", "SD-1", granted_on_request, {FROM(WORLD), MEMORY("cuda")});
TEST("kinds", "SD-2", granted_on_request, {FROM(WORLD), MEMORY("rocm")});

static void bare_kind_covers(void)
{
    const char *kind = current.memory;
    const char *bare = auto_free(formatted("%.*s", (int)strcspn(kind, ":"), kind));
    exchange_messages(requesting(bare, bare), kind);
}
TEST("kinds", "SYN-5", bare_kind_covers, {FROM(WORLD), MEMORY("mpi," GPU_VENDOR_KINDS)});

/* Q8 samples what libraries most often leave out. The api/ cases ask every procedure. */
#define SAMPLED "mpi:alloc_mem," GPU_DEVICE_KINDS

static void nonblocking_reduction(void)
{
    const char *kind = current.memory;
    MPI_Comm comm = requesting(kind, kind);
    struct buffer *own = numbers(kind, comm, 1U << current.rank);
    struct buffer *sum = numbers(kind, comm, NOISE);
    MPI_Request request;
    CHECK_OR_END(MPI_Iallreduce, own->data, sum->data, TRANSFER_COUNT, MPI_INT, MPI_SUM, comm,
                 &request);
    CHECK_OR_END(MPI_Wait, &request, MPI_STATUS_IGNORE);
    check_numbers(sum, BOTH_RANKS, "recvbuf");
    test_observe("works", "MPI_Iallreduce");
}
TEST("kinds", "Q8", nonblocking_reduction, {FROM(WORLD), MEMORY(SAMPLED)},
     .reading_if_failed = FAILS);

static void through_object(void)
{
    const char *kind = current.memory;
    move_data(make_from(given.constructor, requesting(kind, kind), MPI_INFO_NULL), kind);
    test_observe("works", "data through the result of %s", given.constructor->procedure);
}
TEST("kinds", "Q8", through_object, {FROM(WORLD), OBJECTS(TYPICAL), MEMORY(SAMPLED)},
     .reading_if_failed = FAILS);

static void observe_as_system(const struct object *comm)
{
    test_observe(assertion_of(comm) ? "works-as-system" : "works-and-assertion-ignored",
                 "messages on a communicator that asserts system");
}

static void under_system_assertion(void)
{
    const struct object *comm = asserting("system");
    exchange_messages(comm->comm, current.memory);
    observe_as_system(comm);
}
TEST("kinds", "Q13", under_system_assertion,
     {FROM(FIRST_SESSION), MEMORY("mpi:alloc_mem,cuda:host,rocm:host")},
     .reading_if_failed = FAILS);

static void stack_and_static(void)
{
    static _Alignas(int) char in_static[TRANSFER_FOOTPRINT];
    _Alignas(int) char on_stack[TRANSFER_FOOTPRINT];
    const struct object *comm = asserting("system");
    struct buffer *out = numbers_in(in_static, 1U << current.rank);
    struct buffer *in = numbers_in(on_stack, NOISE);
    int peer = 1 - current.rank;
    CHECK_OR_END(MPI_Sendrecv, out->data, TRANSFER_COUNT, MPI_INT, peer, 0, in->data,
                 TRANSFER_COUNT, MPI_INT, peer, 0, comm->comm, MPI_STATUS_IGNORE);
    check_numbers(in, 1U << peer, "recvbuf");
    observe_as_system(comm);
}
TEST("kinds", "Q13", stack_and_static, {FROM(FIRST_SESSION)}, .reading_if_failed = FAILS);
