/* Each rank ends up with one block from each source. A missing neighbour's block is left alone. */
#include "cases/api/blocks.h"
#include "cases/api/topology.h"

/* With `personal`, each destination gets a block of its own; without, all get the same. */
static struct sides exchanging(struct call *c, bool personal)
{
    const struct neighbors *n = c->fixture;
    struct sides s = {.send.peers = personal ? n->count : 1, .recv.peers = n->count};
    for (int i = 0; i < s.send.peers; i++)
        s.send.count[i] = share(c, c->rank, i);
    for (int i = 0; i < n->count; i++)
        s.recv.count[i] = n->sources[i] == MPI_PROC_NULL
                              ? c->count
                              : share(c, n->sources[i], personal ? n->slot_at_source[i] : 0);
    arrange(c, &s.recv);
    if (personal)
        arrange(c, &s.send);

    s.send.operand = input(c, SEND, "sendbuf", personal ? s.send.total : s.send.count[0]);
    for (int i = 0; i < s.send.peers; i++)
        holds(s.send.operand, s.send.at[i], s.send.count[i], mine(c, block_for(c, i)));
    s.recv.operand = output(c, RECV, "recvbuf", s.recv.total);
    for (int i = 0; i < n->count; i++)
        if (n->sources[i] != MPI_PROC_NULL)
            expects(s.recv.operand, s.recv.at[i], s.recv.count[i],
                    from(c, n->sources[i], block_for(c, personal ? n->slot_at_source[i] : 0)));
    return s;
}

static void allgather(struct call *c)
{
    struct sides s = exchanging(c, false);
    CALL_COLLECTIVE(c, MPI_Neighbor_allgather, MPI_Ineighbor_allgather, MPI_Neighbor_allgather_init,
                    s.send.operand->address, c->count, s.send.operand->type,
                    s.recv.operand->address, c->count, s.recv.operand->type, c->comm);
}

static void allgatherv(struct call *c)
{
    struct sides s = exchanging(c, false);
    const void *recvcounts = counts(c, "recvcounts", &s.recv);
    const void *displacements = displs(c, "displs", &s.recv);
    CALL_COLLECTIVE(c, MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                    MPI_Neighbor_allgatherv_init, s.send.operand->address, s.send.count[0],
                    s.send.operand->type, s.recv.operand->address, recvcounts, displacements,
                    s.recv.operand->type, c->comm);
}

static void alltoall(struct call *c)
{
    struct sides s = exchanging(c, true);
    CALL_COLLECTIVE(c, MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, MPI_Neighbor_alltoall_init,
                    s.send.operand->address, c->count, s.send.operand->type,
                    s.recv.operand->address, c->count, s.recv.operand->type, c->comm);
}

static void alltoallv(struct call *c)
{
    struct sides s = exchanging(c, true);
    struct arrays a = v_arrays(c, &s);
    CALL_COLLECTIVE(c, MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, MPI_Neighbor_alltoallv_init,
                    s.send.operand->address, a.sendcounts, a.sdispls, s.send.operand->type,
                    s.recv.operand->address, a.recvcounts, a.rdispls, s.recv.operand->type,
                    c->comm);
}

static void alltoallw(struct call *c)
{
    struct sides s = exchanging(c, true);
    struct arrays a = w_arrays(c, &s);
    CALL_COLLECTIVE(c, MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, MPI_Neighbor_alltoallw_init,
                    s.send.operand->address, a.sendcounts, a.sdispls, a.sendtypes,
                    s.recv.operand->address, a.recvcounts, a.rdispls, a.recvtypes, c->comm);
}

#define EVEN (NEIGHBORS | TWO_BUFFERS)
#define UNEVEN (EVEN | COUNTS | DISPLACEMENTS)

FAMILY({"MPI_Neighbor_allgather", "MPI_Ineighbor_allgather", "MPI_Neighbor_allgather_init"},
       allgather, .traits = EVEN, .fixture = &topology_fixture);
FAMILY({"MPI_Neighbor_allgatherv", "MPI_Ineighbor_allgatherv", "MPI_Neighbor_allgatherv_init"},
       allgatherv, .traits = UNEVEN, .fixture = &topology_fixture,
       .arrays = {"recvcounts", "displs"});
FAMILY({"MPI_Neighbor_alltoall", "MPI_Ineighbor_alltoall", "MPI_Neighbor_alltoall_init"}, alltoall,
       .traits = EVEN, .fixture = &topology_fixture);
FAMILY({"MPI_Neighbor_alltoallv", "MPI_Ineighbor_alltoallv", "MPI_Neighbor_alltoallv_init"},
       alltoallv, .traits = UNEVEN, .fixture = &topology_fixture, .arrays = {V_ARRAYS});
FAMILY({"MPI_Neighbor_alltoallw", "MPI_Ineighbor_alltoallw", "MPI_Neighbor_alltoallw_init"},
       alltoallw, .traits = UNEVEN | IN_BYTES, .fixture = &topology_fixture, .arrays = {W_ARRAYS});
