#include "counter.h"

#include "harness/base/clock.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_BATCH 4
#define MAX_EVENTS (1 << 21)
/* Longer than a time slice, so that ranks on one core meet too. With no overlap yet, as on a busy
 * machine, batches grow beyond it. */
#define SECONDS_PER_BATCH 0.008
/* The test ends at the first of these: much overlap; some, after a while; the limit. */
#define MUCH_OVERLAP 200
#define SOME_OVERLAP 10
#define SECONDS_FOR_SOME 0.1

int64_t value_of_number(const struct counter *c, union number number)
{
    return c->type == MPI_INT       ? number.as_int
           : c->type == MPI_INT64_T ? number.as_int64
                                    : (int64_t)number.as_double;
}

void serve_others(const struct counter *c)
{
    if (c->rank == 0)
        PMPI_Iprobe(MPI_ANY_SOURCE, 0, current.comm, &(int){0}, MPI_STATUS_IGNORE);
}

static struct counter counter_in(const struct window_fixture *fixture)
{
    struct counter c = {
        fixture->win,    MPI_INT,       at(fixture, 0, 0), at(fixture, 0, sizeof(union number)),
        {.as_int64 = 0}, {.as_int = 1}, current.rank};
    if (chosen("datatype", "int64")) {
        c.type = MPI_INT64_T;
        c.one.as_int64 = 1;
    } else if (chosen("datatype", "double")) {
        c.type = MPI_DOUBLE;
        c.one.as_double = 1;
    }
    return c;
}

void check_histories(const struct history *own, size_t count, int64_t final)
{
    size_t origins = count * (size_t)current.ranks;
    struct history *all = test_allocate(origins * sizeof *all);
    /* Every origin has made as many iterations. */
    int bytes = (int)(own->count * sizeof(struct event));
    for (size_t i = 0; i < origins; i++) {
        int sender = (int)(i / count);
        all[i] = own[i % count];
        if (sender > 0 && current.rank == sender)
            CHECK_PREREQUISITE(PMPI_Send, all[i].events, bytes, MPI_BYTE, 0, 0, current.comm);
        if (sender > 0 && current.rank == 0) {
            all[i].events = test_allocate((size_t)bytes);
            CHECK_PREREQUISITE(PMPI_Recv, all[i].events, bytes, MPI_BYTE, sender, 0, current.comm,
                               MPI_STATUS_IGNORE);
        }
    }
    const char *fault = current.rank == 0 ? auto_free(history_fault(all, origins, final)) : NULL;
    if (fault)
        test_fail(OUTCOME_WRONG_DATA, "%s", fault);
}

struct progress {
    size_t overlap;
    double seconds, batch_seconds;
    bool failed;
};

/* The same on every rank, and a barrier. */
static struct progress of_all_ranks(struct progress own)
{
    struct progress each[WINDOW_MAX_RANKS];
    ranks_gather(&own, sizeof own, each);
    for (int rank = 1; rank < current.ranks; rank++) {
        each[0].overlap += each[rank].overlap;
        if (each[rank].batch_seconds > each[0].batch_seconds)
            each[0].batch_seconds = each[rank].batch_seconds;
        each[0].failed |= each[rank].failed;
    }
    return each[0];
}

static bool is_over(struct progress progress)
{
    return progress.failed || progress.overlap >= MUCH_OVERLAP ||
           progress.seconds > CONTENTION_SECONDS ||
           (progress.overlap >= SOME_OVERLAP && progress.seconds > SECONDS_FOR_SOME);
}

void contend(struct event (*iteration)(struct counter *c))
{
    const struct window_fixture *fixture = create_window(2 * sizeof(union number), EPOCH_LOCK_ALL);
    struct counter c = counter_in(fixture);
    struct history history = {test_allocate(MAX_EVENTS * sizeof(struct event))};
    open_epoch(fixture);
    double start = seconds_now();
    struct progress progress = {0};
    for (size_t batch = FIRST_BATCH; !is_over(progress) && history.count + batch <= MAX_EVENTS;) {
        double batch_start = seconds_now();
        for (size_t i = 0; i < batch && !test_had_error(); i++) {
            serve_others(&c);
            history.events[history.count] = iteration(&c);
            history.events[history.count++].follows = i > 0;
        }
        double now = seconds_now();
        size_t overlap = c.counts_collisions ? c.collisions : history_overlap(&history);
        progress = of_all_ranks(
            (struct progress){overlap, now - start, now - batch_start, test_has_failed()});
        batch *= progress.batch_seconds <
                         (progress.overlap ? SECONDS_PER_BATCH : CONTENTION_SECONDS / 8.0)
                     ? 2
                     : 1;
    }
    end_if_failed(!test_had_error());
    close_epoch(fixture);

    check_histories(&history, 1,
                    value_of_number(&c, *(const union number *)contents(fixture->memory)));
    test_measure("turns", (double)history.count * current.ranks);
    test_measure("overlap", (double)progress.overlap);
    if (!ranks_or(test_has_failed()) && progress.overlap == 0)
        test_fail(OUTCOME_INCONCLUSIVE, "the ranks never overlapped, so atomicity was not tested");
}
