/* Point-to-point cases: each rank sends to c->to and receives from c->from. */
#pragma once

#include "call.h"

#define RING (POINT_TO_POINT | ONE_PEER | INTER | EQUAL_GROUPS)

/* This rank's message. */
struct operand *outgoing(struct call *c, enum role role, const char *name);
/* A buffer that must get the message of c->from. */
struct operand *incoming(struct call *c, enum role role, const char *name);
/* How many items arrive. */
MPI_Count incoming_count(const struct call *c);

/* For a send under test: these go before and after it, and receive what it sends. */
void receive_before_send(struct call *c);
void receive_after_send(struct call *c);
/* For a receive under test: starts the message that it is to get. */
void send_to_receiver(struct call *c);

/* The size of an attached buffer that holds all of a case's buffered sends. */
MPI_Count attached_size(const struct call *c);
