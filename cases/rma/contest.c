#include "contest.h"

#include "harness/common/clock.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_BATCH 4
#define MAX_EVENTS (1 << 21)
/* Longer than a time slice, so that ranks on one core meet too. With no overlap yet, as on a busy
 * machine, batches grow beyond it. */
#define SECONDS_PER_BATCH 0.008
/* The contest ends at the first of these: much overlap; some, after a while; the limit. */
#define MUCH_OVERLAP 200
#define SOME_OVERLAP 10
#define SECONDS_FOR_SOME 0.1
#define MAX_SECONDS 2.0

int64_t value_of_number(const struct contest *c, union number number)
{
    return c->type == MPI_INT       ? number.as_int
           : c->type == MPI_INT64_T ? number.as_int64
                                    : (int64_t)number.as_double;
}

void serve_others(const struct contest *c)
{
    if (c->rank == 0)
        PMPI_Iprobe(MPI_ANY_SOURCE, 0, running_trial()->comm, &(int){0}, MPI_STATUS_IGNORE);
}

static struct contest contest_on(const struct stage *stage)
{
    struct contest c = {
        stage->win,      MPI_INT,       at(stage, 0, 0),      at(stage, 0, sizeof(union number)),
        {.as_int64 = 0}, {.as_int = 1}, running_trial()->rank};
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
    const struct trial *trial = running_trial();
    size_t origins = count * (size_t)trial->ranks;
    struct history *all = kept(must_allocate(origins * sizeof *all));
    /* Every origin has made as many turns. */
    int bytes = (int)(own->count * sizeof(struct event));
    for (size_t i = 0; i < origins; i++) {
        int sender = (int)(i / count);
        all[i] = own[i % count];
        if (sender > 0 && trial->rank == sender)
            NEED(PMPI_Send, all[i].events, bytes, MPI_BYTE, 0, 0, trial->comm);
        if (sender > 0 && trial->rank == 0) {
            all[i].events = kept(must_allocate((size_t)bytes));
            NEED(PMPI_Recv, all[i].events, bytes, MPI_BYTE, sender, 0, trial->comm,
                 MPI_STATUS_IGNORE);
        }
    }
    const char *fault = trial->rank == 0 ? kept(history_fault(all, origins, final)) : NULL;
    if (fault)
        trial_fail(OUTCOME_WRONG_DATA, "%s", fault);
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
    for (int rank = 1; rank < running_trial()->ranks; rank++) {
        each[0].overlap += each[rank].overlap;
        if (each[rank].batch_seconds > each[0].batch_seconds)
            each[0].batch_seconds = each[rank].batch_seconds;
        each[0].failed |= each[rank].failed;
    }
    return each[0];
}

static bool is_over(struct progress progress)
{
    return progress.failed || progress.overlap >= MUCH_OVERLAP || progress.seconds > MAX_SECONDS ||
           (progress.overlap >= SOME_OVERLAP && progress.seconds > SECONDS_FOR_SOME);
}

void contend(const struct trial *trial, struct event (*turn)(struct contest *c))
{
    const struct stage *stage = stage_window(2 * sizeof(union number), EPOCH_LOCK_ALL);
    struct contest c = contest_on(stage);
    struct history history = {kept(must_allocate(MAX_EVENTS * sizeof(struct event)))};
    open_epoch(stage);
    double start = seconds_now();
    struct progress progress = {0};
    for (size_t batch = FIRST_BATCH; !is_over(progress) && history.count + batch <= MAX_EVENTS;) {
        double batch_start = seconds_now();
        for (size_t i = 0; i < batch && !trial_had_error(); i++) {
            serve_others(&c);
            history.events[history.count] = turn(&c);
            history.events[history.count++].follows = i > 0;
        }
        double now = seconds_now();
        size_t overlap = c.counts_collisions ? c.collisions : history_overlap(&history);
        progress = of_all_ranks(
            (struct progress){overlap, now - start, now - batch_start, trial_has_failed()});
        batch *= progress.batch_seconds < (progress.overlap ? SECONDS_PER_BATCH : MAX_SECONDS / 8)
                     ? 2
                     : 1;
    }
    end_if_failed(!trial_had_error());
    close_epoch(stage);

    check_histories(&history, 1,
                    value_of_number(&c, *(const union number *)contents(stage->memory)));
    trial_measure("turns", (double)history.count * trial->ranks);
    trial_measure("overlap", (double)progress.overlap);
    if (!ranks_or(trial_has_failed()) && progress.overlap == 0)
        trial_fail(OUTCOME_INCONCLUSIVE, "the ranks never overlapped, so atomicity was not tested");
}
