/* The root, or every rank, ends up with one block from each peer. */
#include "cases/api/blocks.h"

static struct sides gathering(struct call *c, bool receives, bool sends)
{
    struct sides s = {.send.count[0] = share(c, c->rank, 0), .recv.peers = c->peers};
    for (int peer = 0; peer < c->peers; peer++)
        s.recv.count[peer] = share(c, peer, 0);
    arrange(c, &s.recv);

    s.recv.operand =
        receives ? output(c, RECV, "recvbuf", s.recv.total) : ignored(c, RECV, "recvbuf");
    for (int peer = 0; receives && peer < c->peers; peer++)
        expects(s.recv.operand, s.recv.at[peer], s.recv.count[peer], from(c, peer, 0));

    if (receives && c->in_place) {
        holds(s.recv.operand, s.recv.at[c->rank], s.recv.count[c->rank], mine(c, 0));
        s.send.operand = in_place();
    } else {
        s.send.operand =
            sends ? contribution(c, SEND, "sendbuf", s.send.count[0]) : ignored(c, SEND, "sendbuf");
    }
    return s;
}

static void gather(struct call *c)
{
    struct sides s = gathering(c, c->is_root, c->meets_root);
    CALL_COLLECTIVE(c, MPI_Gather, MPI_Igather, MPI_Gather_init, s.send.operand->address, c->count,
                    s.send.operand->type, s.recv.operand->address, c->count, s.recv.operand->type,
                    c->root, c->comm);
}

static void gatherv(struct call *c)
{
    struct sides s = gathering(c, c->is_root, c->meets_root);
    const void *recvcounts = counts(c, "recvcounts", &s.recv);
    const void *displacements = displs(c, "displs", &s.recv);
    CALL_COLLECTIVE(c, MPI_Gatherv, MPI_Igatherv, MPI_Gatherv_init, s.send.operand->address,
                    s.send.count[0], s.send.operand->type, s.recv.operand->address, recvcounts,
                    displacements, s.recv.operand->type, c->root, c->comm);
}

static void allgather(struct call *c)
{
    struct sides s = gathering(c, true, true);
    CALL_COLLECTIVE(c, MPI_Allgather, MPI_Iallgather, MPI_Allgather_init, s.send.operand->address,
                    c->count, s.send.operand->type, s.recv.operand->address, c->count,
                    s.recv.operand->type, c->comm);
}

static void allgatherv(struct call *c)
{
    struct sides s = gathering(c, true, true);
    const void *recvcounts = counts(c, "recvcounts", &s.recv);
    const void *displacements = displs(c, "displs", &s.recv);
    CALL_COLLECTIVE(c, MPI_Allgatherv, MPI_Iallgatherv, MPI_Allgatherv_init,
                    s.send.operand->address, s.send.count[0], s.send.operand->type,
                    s.recv.operand->address, recvcounts, displacements, s.recv.operand->type,
                    c->comm);
}

#define TO_ALL (IN_PLACE | INTER | TWO_BUFFERS)
#define TO_ROOT (TO_ALL | ROOTED | IGNORES_BUFFERS)

FAMILY({"MPI_Gather", "MPI_Igather", "MPI_Gather_init"}, gather, .traits = TO_ROOT);
FAMILY({"MPI_Gatherv", "MPI_Igatherv", "MPI_Gatherv_init"}, gatherv,
       .traits = TO_ROOT | COUNTS | DISPLACEMENTS, .arrays = {"recvcounts", "displs"});
FAMILY({"MPI_Allgather", "MPI_Iallgather", "MPI_Allgather_init"}, allgather, .traits = TO_ALL);
FAMILY({"MPI_Allgatherv", "MPI_Iallgatherv", "MPI_Allgatherv_init"}, allgatherv,
       .traits = TO_ALL | COUNTS | DISPLACEMENTS, .arrays = {"recvcounts", "displs"});
