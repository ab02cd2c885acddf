/* Each rank ends up with the block that each peer had for it. */
#include "cases/api/blocks.h"

static struct sides exchanging(struct call *c)
{
    struct sides s = {.send.peers = c->peers, .recv.peers = c->peers};
    for (int peer = 0; peer < c->peers; peer++) {
        s.send.count[peer] = share(c, c->rank, peer);
        s.recv.count[peer] = share(c, peer, c->rank);
    }
    arrange(c, &s.send);
    arrange(c, &s.recv);

    s.recv.operand = output(c, RECV, "recvbuf", s.recv.total);
    s.send.operand = c->in_place ? in_place() : input(c, SEND, "sendbuf", s.send.total);
    const struct blocks *outgoing = c->in_place ? &s.recv : &s.send;
    for (int peer = 0; peer < c->peers; peer++) {
        holds(outgoing->operand, outgoing->at[peer], outgoing->count[peer],
              mine(c, block_for(c, peer)));
        expects(s.recv.operand, s.recv.at[peer], s.recv.count[peer],
                from(c, peer, block_for(c, c->rank)));
    }
    return s;
}

static void alltoall(struct call *c)
{
    struct sides s = exchanging(c);
    CALL_COLLECTIVE(c, MPI_Alltoall, MPI_Ialltoall, MPI_Alltoall_init, s.send.operand->address,
                    c->count, s.send.operand->type, s.recv.operand->address, c->count,
                    s.recv.operand->type, c->comm);
}

static void alltoallv(struct call *c)
{
    struct sides s = exchanging(c);
    struct arrays a = v_arrays(c, &s);
    CALL_COLLECTIVE(c, MPI_Alltoallv, MPI_Ialltoallv, MPI_Alltoallv_init, s.send.operand->address,
                    a.sendcounts, a.sdispls, s.send.operand->type, s.recv.operand->address,
                    a.recvcounts, a.rdispls, s.recv.operand->type, c->comm);
}

static void alltoallw(struct call *c)
{
    struct sides s = exchanging(c);
    struct arrays a = w_arrays(c, &s);
    CALL_COLLECTIVE(c, MPI_Alltoallw, MPI_Ialltoallw, MPI_Alltoallw_init, s.send.operand->address,
                    a.sendcounts, a.sdispls, a.sendtypes, s.recv.operand->address, a.recvcounts,
                    a.rdispls, a.recvtypes, c->comm);
}

#define EVEN (IN_PLACE | INTER | TWO_BUFFERS)
#define UNEVEN (EVEN | COUNTS | DISPLACEMENTS)

FAMILY({"MPI_Alltoall", "MPI_Ialltoall", "MPI_Alltoall_init"}, alltoall, .traits = EVEN);
FAMILY({"MPI_Alltoallv", "MPI_Ialltoallv", "MPI_Alltoallv_init"}, alltoallv, .traits = UNEVEN,
       .arrays = {V_ARRAYS});
FAMILY({"MPI_Alltoallw", "MPI_Ialltoallw", "MPI_Alltoallw_init"}, alltoallw,
       .traits = UNEVEN | IN_BYTES, .arrays = {W_ARRAYS});
