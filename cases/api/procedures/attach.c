/* Buffered sends go through an attached buffer of the kind under test. */
#include "cases/api/ring.h"

static void send_through_it(struct call *c)
{
    struct operand *buf = outgoing(c, OTHER_END, "the sender's buf");
    receive_before_send(c);
    CALL_PARTNER(c, MPI_Bsend, buf->address, (int)buf->count, buf->type, c->to, c->tag, c->comm);
    receive_after_send(c);
}

static struct operand *space_for_messages(struct call *c)
{
    return scratch(c, SEND, "buffer", attached_size(c));
}

static void attach_to_process(struct call *c)
{
    struct operand *space = space_for_messages(c);
    if (CALL(c, MPI_Buffer_attach, space->address, space->count))
        c->fixture = space;
}

static void detach_from_process(struct call *c)
{
    if (c->fixture)
        CHECK(MPI_Buffer_detach, &(void *){NULL}, &(int){0});
}

static const struct fixture on_process = {.prepare = attach_to_process,
                                          .release = detach_from_process};

#ifdef HAVE_MPI_Comm_attach_buffer

static void attach_to_comm(struct call *c)
{
    struct operand *space = space_for_messages(c);
    if (CALL(c, MPI_Comm_attach_buffer, c->comm, space->address, space->count))
        c->fixture = space;
}

static void detach_from_comm(struct call *c)
{
    if (c->fixture)
        CHECK(MPI_Comm_detach_buffer, c->comm, &(void *){NULL}, &(int){0});
}

static const struct fixture on_comm = {.prepare = attach_to_comm, .release = detach_from_comm};
#else
static const struct fixture on_comm;
#endif

#ifdef HAVE_MPI_Session_attach_buffer

struct session {
    MPI_Session handle;
    bool attached;
};

static void attach_to_session(struct call *c)
{
    struct session *session = c->fixture = test_allocate(sizeof *session);
    struct operand *space = space_for_messages(c);
    MPI_Group world;
    session->attached =
        CHECK(MPI_Session_init, MPI_INFO_NULL, MPI_ERRORS_RETURN, &session->handle) &&
        CHECK(MPI_Group_from_session_pset, session->handle, "mpi://WORLD", &world) &&
        CHECK(MPI_Comm_create_from_group, world, "mpikinds", MPI_INFO_NULL, MPI_ERRORS_RETURN,
              &c->comm) &&
        CHECK(MPI_Group_free, &world) &&
        CALL(c, MPI_Session_attach_buffer, session->handle, space->address, space->count);
}

static void detach_from_session(struct call *c)
{
    struct session *session = c->fixture;
    if (session->attached &&
        CHECK(MPI_Session_detach_buffer, session->handle, &(void *){NULL}, &(int){0}) &&
        !ranks_or(test_had_error()) && CHECK(MPI_Comm_disconnect, &c->comm))
        CHECK(MPI_Session_finalize, &session->handle);
}

static const struct fixture on_session = {.prepare = attach_to_session,
                                          .release = detach_from_session};
#else
static const struct fixture on_session;
#endif

#define ATTACHES (ATTACHES_BUFFER | PARTNER | ANY_ARRIVAL | OVERLAPS)

FAMILY({"MPI_Buffer_attach"}, send_through_it, .traits = ATTACHES, .fixture = &on_process);
FAMILY({"MPI_Comm_attach_buffer"}, send_through_it, .traits = ATTACHES, .fixture = &on_comm);
FAMILY({"MPI_Session_attach_buffer"}, send_through_it, .traits = ATTACHES, .fixture = &on_session);
