/* Each peer ends up with its block of the root's buffer. */
#include "cases/api/blocks.h"

static struct sides scattering(struct call *c)
{
    struct sides s = {.send.peers = c->peers, .recv.count[0] = share(c, 0, c->rank)};
    for (int peer = 0; peer < c->peers; peer++)
        s.send.count[peer] = share(c, 0, peer);
    arrange(c, &s.send);

    s.send.operand =
        c->is_root ? input(c, SEND, "sendbuf", s.send.total) : ignored(c, SEND, "sendbuf");
    for (int peer = 0; c->is_root && peer < c->peers; peer++)
        holds(s.send.operand, s.send.at[peer], s.send.count[peer], mine(c, block_for(c, peer)));

    if (c->is_root && c->in_place) {
        s.recv.operand = in_place();
    } else if (c->meets_root) {
        s.recv.operand = output(c, RECV, "recvbuf", s.recv.count[0]);
        expects(s.recv.operand, 0, s.recv.count[0], from(c, c->root, block_for(c, c->rank)));
    } else {
        s.recv.operand = ignored(c, RECV, "recvbuf");
    }
    return s;
}

static void scatter(struct call *c)
{
    struct sides s = scattering(c);
    CALL_COLLECTIVE(c, MPI_Scatter, MPI_Iscatter, MPI_Scatter_init, s.send.operand->address,
                    c->count, s.send.operand->type, s.recv.operand->address, c->count,
                    s.recv.operand->type, c->root, c->comm);
}

static void scatterv(struct call *c)
{
    struct sides s = scattering(c);
    const void *sendcounts = counts(c, "sendcounts", &s.send);
    const void *displacements = displs(c, "displs", &s.send);
    CALL_COLLECTIVE(c, MPI_Scatterv, MPI_Iscatterv, MPI_Scatterv_init, s.send.operand->address,
                    sendcounts, displacements, s.send.operand->type, s.recv.operand->address,
                    s.recv.count[0], s.recv.operand->type, c->root, c->comm);
}

#define FROM_ROOT (ROOTED | IN_PLACE | INTER | TWO_BUFFERS | IGNORES_BUFFERS)

FAMILY({"MPI_Scatter", "MPI_Iscatter", "MPI_Scatter_init"}, scatter, .traits = FROM_ROOT);
FAMILY({"MPI_Scatterv", "MPI_Iscatterv", "MPI_Scatterv_init"}, scatterv,
       .traits = FROM_ROOT | COUNTS | DISPLACEMENTS, .arrays = {"sendcounts", "displs"});
