/* The fixtures of one-sided calls: a window and an open epoch, in which each rank accesses c->to.
 */
#pragma once

#include "call.h"
#include "rma/window.h"

/* For calls that access a window, and for MPI_Win_create, MPI_Win_attach and MPI_Win_detach. */
extern const struct fixture epoch_fixture, create_fixture, attach_fixture, detach_fixture;

/* The target arguments of one call. */
struct target {
    MPI_Win window;
    int rank;
    MPI_Aint displacement;
    MPI_Datatype type;
};

struct target target_of(const struct call *c);

/* Sets of streams: what a rank's window holds at first, and what its origin buffer holds. */
static inline uint64_t window_of(int rank)
{
    return 1ULL << rank;
}

static inline uint64_t origin_of(int rank)
{
    return 1ULL << (current.ranks + rank);
}

/* An origin buffer with this rank's data. */
struct operand *origin_data(struct call *c);
/* A buffer that must get what the target's window held. */
struct operand *fetched_data(struct call *c, enum role role, const char *name);
/* This rank's window must get its origin's data, in place of its own or combined with it. */
void expects_replaced(const struct call *c);
void expects_combined(const struct call *c);
