/* The four send modes. The partner receives with MPI_Irecv. */
#include "cases/api/ring.h"

/* Whichever of a mode's three forms is under test. */
#define CALL_SEND(c, blocking, nonblocking, persistent, ...)                                       \
    ((c)->form == BLOCKING      ? CALL(c, blocking, __VA_ARGS__)                                   \
     : (c)->form == NONBLOCKING ? CALL(c, nonblocking, __VA_ARGS__, (c)->request)                  \
                                : CALL(c, persistent, __VA_ARGS__, (c)->request))

static void standard(struct call *c)
{
    struct operand *buf = outgoing(c, SEND, "buf");
    receive_before_send(c);
    CALL_SEND(c, MPI_Send, MPI_Isend, MPI_Send_init, buf->address, buf->count, buf->type, c->to,
              c->tag, c->comm);
    receive_after_send(c);
}

static void synchronous(struct call *c)
{
    struct operand *buf = outgoing(c, SEND, "buf");
    receive_before_send(c);
    CALL_SEND(c, MPI_Ssend, MPI_Issend, MPI_Ssend_init, buf->address, buf->count, buf->type, c->to,
              c->tag, c->comm);
    receive_after_send(c);
}

static void ready(struct call *c)
{
    struct operand *buf = outgoing(c, SEND, "buf");
    receive_before_send(c);
    ranks_barrier();
    CALL_SEND(c, MPI_Rsend, MPI_Irsend, MPI_Rsend_init, buf->address, buf->count, buf->type, c->to,
              c->tag, c->comm);
}

static void buffered(struct call *c)
{
    struct operand *buf = outgoing(c, SEND, "buf");
    receive_before_send(c);
    CALL_SEND(c, MPI_Bsend, MPI_Ibsend, MPI_Bsend_init, buf->address, buf->count, buf->type, c->to,
              c->tag, c->comm);
    receive_after_send(c);
}

static void attach_host_buffer(struct call *c)
{
    struct operand *space = scratch(c, HOST_ONLY, "the attached buffer", attached_size(c));
    if (CALL_PARTNER(c, MPI_Buffer_attach, space->address, (int)space->count))
        c->fixture = space;
}

static void detach_host_buffer(struct call *c)
{
    if (c->fixture)
        CHECK(MPI_Buffer_detach, &(void *){NULL}, &(int){0});
}

static const struct fixture host_buffer = {.prepare = attach_host_buffer,
                                           .release = detach_host_buffer};

#define SENDS (RING | PARTNER)

FAMILY({"MPI_Send", "MPI_Isend", "MPI_Send_init"}, standard,
       .traits = SENDS | ANY_ARRIVAL | LONG_MESSAGES | HUGE);
FAMILY({"MPI_Ssend", "MPI_Issend", "MPI_Ssend_init"}, synchronous, .traits = SENDS | ANY_ARRIVAL);
FAMILY({"MPI_Rsend", "MPI_Irsend", "MPI_Rsend_init"}, ready, .traits = SENDS);
FAMILY({"MPI_Bsend", "MPI_Ibsend", "MPI_Bsend_init"}, buffered,
       .traits = SENDS | ANY_ARRIVAL | OVERLAPS, .fixture = &host_buffer);
