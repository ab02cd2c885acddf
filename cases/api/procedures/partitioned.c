/* Partitioned communication: three partitions of c->count items, made ready out of order. */
#include "cases/api/call.h"

#define PARTITIONS 3

#ifdef HAVE_MPI_Psend_init

static struct operand *outgoing(struct call *c, enum role role, const char *name)
{
    return contribution(c, role, name, PARTITIONS * c->count);
}

static struct operand *incoming(struct call *c, enum role role, const char *name)
{
    struct operand *buffer = output(c, role, name, PARTITIONS * c->count);
    expects(buffer, 0, buffer->count, from(c, c->from, 0));
    return buffer;
}

static void make_ready(MPI_Request request)
{
    if (CHECK(MPI_Pready, PARTITIONS - 1, request))
        CHECK(MPI_Pready_range, 0, PARTITIONS - 2, request);
}

static void psend(struct call *c)
{
    struct operand *buf = outgoing(c, SEND, "buf");
    struct operand *other = incoming(c, OTHER_END, "the receiver's buf");
    if (!c->restarting &&
        !CALL_PARTNER(c, MPI_Precv_init, other->address, PARTITIONS, c->count, other->type, c->from,
                      c->tag, c->comm, MPI_INFO_NULL, c->partner_request))
        return;
    if (CALL_AS_IS(c, MPI_Psend_init, buf->address, PARTITIONS, c->count, buf->type, c->to, c->tag,
                   c->comm, MPI_INFO_NULL, c->request) &&
        CHECK(MPI_Start, c->partner_request))
        make_ready(*c->request);
}

static void precv(struct call *c)
{
    struct operand *buf = incoming(c, RECV, "buf");
    struct operand *other = outgoing(c, OTHER_END, "the sender's buf");
    if (!c->restarting &&
        !CALL_PARTNER(c, MPI_Psend_init, other->address, PARTITIONS, c->count, other->type, c->to,
                      c->tag, c->comm, MPI_INFO_NULL, c->partner_request))
        return;
    if (CALL_AS_IS(c, MPI_Precv_init, buf->address, PARTITIONS, c->count, buf->type, c->from,
                   c->tag, c->comm, MPI_INFO_NULL, c->request) &&
        CHECK(MPI_Start, c->partner_request))
        make_ready(*c->partner_request);
}

#else
#define psend NULL
#define precv NULL
#endif

FAMILY({[PERSISTENT] = "MPI_Psend_init"}, psend,
       .traits = POINT_TO_POINT | PARTNER | NO_LARGE_COUNT);
FAMILY({[PERSISTENT] = "MPI_Precv_init"}, precv,
       .traits = POINT_TO_POINT | PARTNER | NO_LARGE_COUNT);
