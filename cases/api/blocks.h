/* A buffer with one block for each peer, and the arrays that describe it to the v and w forms. */
#pragma once

#include "call.h"

struct blocks {
    struct operand *operand;
    int peers;
    MPI_Count count[MAX_RANKS], at[MAX_RANKS]; /* in items */
    MPI_Count total;
};

/* How many items one rank sends to another. It is c->count unless the variant has uneven blocks. */
MPI_Count share(const struct call *c, int sender, int receiver);

/* Sets `at` and `total` from the counts, with gaps or in reverse if the variant says so. */
void arrange(const struct call *c, struct blocks *blocks);

/* Arrays in the integer types that the procedure under test takes. `name` is the parameter's. */
const void *counts(struct call *c, const char *name, const struct blocks *blocks);
const void *displs(struct call *c, const char *name, const struct blocks *blocks);

/* The two sides of an exchange. */
struct sides {
    struct blocks send, recv;
};

/* All arrays of an all-to-all exchange: in items for the v form, with bytes and types for w. */
struct arrays {
    const void *sendcounts, *sdispls, *sendtypes, *recvcounts, *rdispls, *recvtypes;
};

struct arrays v_arrays(struct call *c, const struct sides *sides);
struct arrays w_arrays(struct call *c, const struct sides *sides);

#define V_ARRAYS "sendcounts", "sdispls", "recvcounts", "rdispls"
#define W_ARRAYS V_ARRAYS, "sendtypes", "recvtypes"
