/* Reductions: each result is the operation over some ranks' data, element by element. */
#include "cases/api/blocks.h"

/* The rank's data goes in the send buffer, or in place in `recv`. */
static struct operand *operand_for(struct call *c, struct operand *recv, MPI_Count count)
{
    if (!c->in_place)
        return contribution(c, SEND, "sendbuf", count);
    holds(recv, 0, count, mine(c, 0));
    return in_place();
}

static void reduce(struct call *c)
{
    struct operand *send;
    struct operand *recv;
    if (c->is_root) {
        recv = output(c, RECV, "recvbuf", c->count);
        send = c->meets_root ? operand_for(c, recv, c->count) : ignored(c, SEND, "sendbuf");
        expects(recv, 0, c->count, reduced(c, c->peers, 0));
    } else {
        recv = ignored(c, RECV, "recvbuf");
        send = c->meets_root ? contribution(c, SEND, "sendbuf", c->count)
                             : ignored(c, SEND, "sendbuf");
    }
    CALL_COLLECTIVE(c, MPI_Reduce, MPI_Ireduce, MPI_Reduce_init, send->address, recv->address,
                    c->count, recv->type, c->op, c->root, c->comm);
}

static void allreduce(struct call *c)
{
    struct operand *recv = output(c, RECV, "recvbuf", c->count);
    struct operand *send = operand_for(c, recv, c->count);
    expects(recv, 0, c->count, reduced(c, c->peers, 0));
    CALL_COLLECTIVE(c, MPI_Allreduce, MPI_Iallreduce, MPI_Allreduce_init, send->address,
                    recv->address, c->count, recv->type, c->op, c->comm);
}

static void scan(struct call *c)
{
    struct operand *recv = output(c, RECV, "recvbuf", c->count);
    struct operand *send = operand_for(c, recv, c->count);
    expects(recv, 0, c->count, reduced(c, c->rank + 1, 0));
    CALL_COLLECTIVE(c, MPI_Scan, MPI_Iscan, MPI_Scan_init, send->address, recv->address, c->count,
                    recv->type, c->op, c->comm);
}

static void exscan(struct call *c)
{
    struct operand *recv = output(c, RECV, "recvbuf", c->count);
    struct operand *send = operand_for(c, recv, c->count);
    if (c->rank > 0)
        expects(recv, 0, c->count, reduced(c, c->rank, 0));
    else if (!c->in_place) /* in place, the standard has rank 0's buffer unchanged */
        may_change(recv, 0, c->count);
    CALL_COLLECTIVE(c, MPI_Exscan, MPI_Iexscan, MPI_Exscan_init, send->address, recv->address,
                    c->count, recv->type, c->op, c->comm);
}

/* Each rank gets its block of the result. In place, the rest of its buffer is undefined. */
static struct sides scattering_result(struct call *c)
{
    struct sides s = {.recv.peers = c->size};
    for (int rank = 0; rank < c->size; rank++)
        s.recv.count[rank] = share(c, 0, rank);
    arrange(c, &s.recv);
    MPI_Count own = s.recv.count[c->rank];
    s.recv.operand = output(c, RECV, "recvbuf", c->in_place ? s.recv.total : own);
    s.send.operand = operand_for(c, s.recv.operand, s.recv.total);
    expects(s.recv.operand, 0, own, reduced(c, c->peers, s.recv.at[c->rank]));
    may_change(s.recv.operand, own, s.recv.operand->count - own);
    return s;
}

static void reduce_scatter_block(struct call *c)
{
    struct sides s = scattering_result(c);
    CALL_COLLECTIVE(c, MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                    MPI_Reduce_scatter_block_init, s.send.operand->address, s.recv.operand->address,
                    c->count, s.recv.operand->type, c->op, c->comm);
}

static void reduce_scatter(struct call *c)
{
    struct sides s = scattering_result(c);
    const void *recvcounts = counts(c, "recvcounts", &s.recv);
    CALL_COLLECTIVE(c, MPI_Reduce_scatter, MPI_Ireduce_scatter, MPI_Reduce_scatter_init,
                    s.send.operand->address, s.recv.operand->address, recvcounts,
                    s.recv.operand->type, c->op, c->comm);
}

static void reduce_local(struct call *c)
{
    enum { FIRST = 1, SECOND = 2 };
    struct operand *in = input(c, SEND, "inbuf", c->count);
    struct operand *inout = output(c, RECV, "inoutbuf", c->count);
    holds(in, 0, c->count, streams(c, FIRST, 0));
    holds(inout, 0, c->count, streams(c, SECOND, 0));
    expects(inout, 0, c->count, streams(c, FIRST | SECOND, 0));
    CALL(c, MPI_Reduce_local, in->address, inout->address, c->count, in->type, c->op);
}

#define REDUCTION (REDUCES | IN_PLACE | TWO_BUFFERS)
#define SCATTERS (REDUCTION | INTER | EQUAL_GROUPS)

FAMILY({"MPI_Reduce", "MPI_Ireduce", "MPI_Reduce_init"}, reduce,
       .traits = REDUCTION | INTER | ROOTED | IGNORES_BUFFERS);
FAMILY({"MPI_Allreduce", "MPI_Iallreduce", "MPI_Allreduce_init"}, allreduce,
       .traits = REDUCTION | INTER | LONG_MESSAGES);
FAMILY({"MPI_Scan", "MPI_Iscan", "MPI_Scan_init"}, scan, .traits = REDUCTION);
FAMILY({"MPI_Exscan", "MPI_Iexscan", "MPI_Exscan_init"}, exscan,
       .traits = REDUCTION | THREE_TO_COMBINE);
FAMILY({"MPI_Reduce_scatter_block", "MPI_Ireduce_scatter_block", "MPI_Reduce_scatter_block_init"},
       reduce_scatter_block, .traits = SCATTERS);
FAMILY({"MPI_Reduce_scatter", "MPI_Ireduce_scatter", "MPI_Reduce_scatter_init"}, reduce_scatter,
       .traits = SCATTERS | COUNTS, .arrays = {"recvcounts"});
FAMILY({"MPI_Reduce_local"}, reduce_local, .traits = REDUCES | TWO_BUFFERS | LOCAL);
