/* Everyone ends up with the root's data. */
#include "cases/api/call.h"

static void bcast(struct call *c)
{
    struct operand *buffer;
    if (c->is_root) {
        buffer = contribution(c, SEND, "buffer", c->count);
    } else {
        buffer = output(c, RECV, "buffer", c->count);
        if (c->meets_root)
            expects(buffer, 0, c->count, from(c, c->root, 0));
    }
    CALL_COLLECTIVE(c, MPI_Bcast, MPI_Ibcast, MPI_Bcast_init, buffer->address, c->count,
                    buffer->type, c->root, c->comm);
}

FAMILY({"MPI_Bcast", "MPI_Ibcast", "MPI_Bcast_init"}, bcast,
       .traits = ROOTED | INTER | TWO_BUFFERS | LONG_MESSAGES | HUGE);
