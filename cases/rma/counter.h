/* Every rank updates one counter on rank 0, in one MPI_Win_lock_all epoch, and the history is
 * checked. */
#pragma once

#include "fixture.h"
#include "rma/history.h"

/* The longest that the ranks go on in the hope of overlap. */
#define CONTENTION_SECONDS 2

union number {
    int as_int;
    int64_t as_int64;
    double as_double;
};

struct counter {
    MPI_Win win;
    MPI_Datatype type;      /* by the axis "datatype"; int without one */
    MPI_Aint counter, lock; /* displacements on rank 0; both start at 0 */
    union number zero, one;
    int rank;
    bool counts_collisions; /* set by an iteration that can be refused: then only that counts as
                               overlap */
    size_t collisions;
};

int64_t value_of_number(const struct counter *c, union number number);

/* Rank 0's own operations are local, and need not let the library serve those of other ranks. */
void serve_others(const struct counter *c);

/* Iterates on all ranks until they have overlapped enough, or for a bounded time. */
void contend(struct event (*iteration)(struct counter *c));

/* Collective. Rank 0 checks all ranks' histories, of which each has `count`, against its counter.
 */
void check_histories(const struct history *own, size_t count, int64_t final);
