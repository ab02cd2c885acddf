/* A kind that the library reports must work. A host twin runs the same on system memory. */
#include "cases/kinds/transfer.h"
#include "gpu/gpu.h"

#include <string.h>

#define ALL_KINDS "system,mpi,cuda,rocm"

static void reported_by_world(const struct probe *p)
{
    const char *kind = p->trial->memory;
    skip_if(!covers(kinds_of(p->origin), p->trial->test->memory),
            "MPI_COMM_WORLD does not report %s", kind);
    exchange_messages(make_from(constructor_named("MPI_Comm_dup"), p->comm, MPI_INFO_NULL)->comm,
                      kind);
}
RULE("SES-6", reported_by_world, WORLD | LAUNCHED_GPU, .memories = ALL_KINDS);

/* A communicator of a session that was granted the request. */
static MPI_Comm requesting(const char *request, const char *kind)
{
    const struct object *session = session_with(info_with(KINDS, request));
    skip_if(!covers(kinds_of(session), kind), "the library does not report %s", kind);
    return communicator_of(session);
}

static void granted_on_request(const struct probe *p)
{
    const char *kind = p->trial->memory;
    MPI_Comm comm = requesting(kind, kind);
    if (kind_is_gpu(kind)) {
        const char *restrictor = gpu->restrictor_of(numbers(kind, comm, NOISE)->data);
        if (strcmp(restrictor, strchr(kind, ':') + 1) != 0)
            trial_abandon("the GPU's runtime takes the suite's %s for '%s'", kind, restrictor);
    }
    exchange_messages(comm, kind);
}
RULE("KND-1", granted_on_request, WORLD, .memories = "system,mpi");
RULE("SD-1", granted_on_request, WORLD, .memories = "cuda");
RULE("SD-2", granted_on_request, WORLD, .memories = "rocm");

static void bare_kind_covers(const struct probe *p)
{
    const char *kind = p->trial->memory;
    const char *bare = kept(formatted("%.*s", (int)strcspn(kind, ":"), kind));
    exchange_messages(requesting(bare, bare), kind);
}
RULE("SYN-5", bare_kind_covers, WORLD, .memories = "mpi,cuda,rocm");

/* Q8 samples what libraries most often leave out. The api/ cases ask every procedure. */
#define SAMPLED "mpi:alloc_mem,cuda:device,rocm:device"

static void nonblocking_reduction(const struct probe *p)
{
    const char *kind = p->trial->memory;
    MPI_Comm comm = requesting(kind, kind);
    struct buffer *own = numbers(kind, comm, 1U << p->rank);
    struct buffer *sum = numbers(kind, comm, NOISE);
    MPI_Request request;
    SAFE(MPI_Iallreduce, own->data, sum->data, TRANSFER_COUNT, MPI_INT, MPI_SUM, comm, &request);
    SAFE(MPI_Wait, &request, MPI_STATUS_IGNORE);
    expect_numbers(sum, BOTH_RANKS, "recvbuf");
    trial_observe("works", "MPI_Iallreduce");
}
READING("Q8", nonblocking_reduction, WORLD, .memories = SAMPLED);

static void through_object(const struct probe *p)
{
    const char *kind = p->trial->memory;
    move_data(p, make_from(p->constructor, requesting(kind, kind), MPI_INFO_NULL), kind);
    trial_observe("works", "data through the result of %s", p->constructor->procedure);
}
READING("Q8", through_object, WORLD, TYPICAL, .memories = SAMPLED);

static void observe_as_system(const struct object *comm)
{
    trial_observe(assertion_of(comm) ? "works-as-system" : "works-and-assertion-ignored",
                  "messages on a communicator that asserts system");
}

static void under_system_assertion(const struct probe *p)
{
    const struct object *comm = asserting(p, "system");
    exchange_messages(comm->comm, p->trial->memory);
    observe_as_system(comm);
}
READING("Q13", under_system_assertion, FIRST_SESSION,
        .memories = "mpi:alloc_mem,cuda:host,rocm:host");

static void stack_and_static(const struct probe *p)
{
    static _Alignas(int) char in_static[TRANSFER_FOOTPRINT];
    _Alignas(int) char on_stack[TRANSFER_FOOTPRINT];
    const struct object *comm = asserting(p, "system");
    struct buffer *out = numbers_in(in_static, 1U << p->rank);
    struct buffer *in = numbers_in(on_stack, NOISE);
    int peer = 1 - p->rank;
    SAFE(MPI_Sendrecv, out->data, TRANSFER_COUNT, MPI_INT, peer, 0, in->data, TRANSFER_COUNT,
         MPI_INT, peer, 0, comm->comm, MPI_STATUS_IGNORE);
    expect_numbers(in, 1U << peer, "recvbuf");
    observe_as_system(comm);
}
READING("Q13", stack_and_static, FIRST_SESSION);
