/* Receives, alone and combined with a send. The partner of a lone one sends with MPI_Isend. */
#include "cases/api/ring.h"

static void receive(struct call *c)
{
    struct operand *buf = incoming(c, RECV, "buf");
    expects_count(c, buf, incoming_count(c));
    if (c->form == BLOCKING || setting(c, DIM_ARRIVAL))
        send_to_receiver(c);

    if (c->form == BLOCKING)
        CALL(c, MPI_Recv, buf->address, buf->count, buf->type, c->source, c->recv_tag, c->comm,
             c->status);
    else if (c->form == NONBLOCKING)
        CALL(c, MPI_Irecv, buf->address, buf->count, buf->type, c->source, c->recv_tag, c->comm,
             c->request);
    else
        CALL(c, MPI_Recv_init, buf->address, buf->count, buf->type, c->source, c->recv_tag, c->comm,
             c->request);

    if (c->form != BLOCKING && !setting(c, DIM_ARRIVAL)) {
        ranks_barrier(); /* so that each message finds its receive posted */
        send_to_receiver(c);
    }
}

static void matched_receive(struct call *c)
{
    struct operand *buf = incoming(c, RECV, "buf");
    expects_count(c, buf, incoming_count(c));
    send_to_receiver(c);
    MPI_Message message;
    if (!CHECK(MPI_Mprobe, c->source, c->recv_tag, c->comm, &message, &(MPI_Status){0}))
        return;
    if (c->form == BLOCKING)
        CALL(c, MPI_Mrecv, buf->address, buf->count, buf->type, &message, c->status);
    else
        CALL(c, MPI_Imrecv, buf->address, buf->count, buf->type, &message, c->request);
}

static void sendrecv(struct call *c)
{
    struct operand *send = outgoing(c, SEND, "sendbuf");
    struct operand *recv = incoming(c, RECV, "recvbuf");
    if (c->form == BLOCKING) {
        expects_count(c, recv, incoming_count(c));
        CALL(c, MPI_Sendrecv, send->address, send->count, send->type, c->to, c->tag, recv->address,
             recv->count, recv->type, c->source, c->recv_tag, c->comm, c->status);
    } else {
        CALL(c, MPI_Isendrecv, send->address, send->count, send->type, c->to, c->tag, recv->address,
             recv->count, recv->type, c->source, c->recv_tag, c->comm, c->request);
    }
}

static void sendrecv_replace(struct call *c)
{
    struct operand *buf = incoming(c, RECV, "buf");
    holds(buf, 0, c->count, mine(c, 0));
    if (c->form == BLOCKING) {
        expects_count(c, buf, incoming_count(c));
        CALL(c, MPI_Sendrecv_replace, buf->address, c->count, buf->type, c->to, c->tag, c->from,
             c->tag, c->comm, c->status);
    } else {
        CALL(c, MPI_Isendrecv_replace, buf->address, c->count, buf->type, c->to, c->tag, c->from,
             c->tag, c->comm, c->request);
    }
}

FAMILY({"MPI_Recv", "MPI_Irecv", "MPI_Recv_init"}, receive,
       .traits = RING | PARTNER | RECEIVES | ANY_ARRIVAL | LONG_MESSAGES | HUGE);
FAMILY({"MPI_Mrecv", "MPI_Imrecv"}, matched_receive, .traits = RING | PARTNER | RECEIVES);
FAMILY({"MPI_Sendrecv", "MPI_Isendrecv"}, sendrecv, .traits = RING | TWO_BUFFERS | RECEIVES);
FAMILY({"MPI_Sendrecv_replace", "MPI_Isendrecv_replace"}, sendrecv_replace,
       .traits = RING | ONE_DATATYPE);
