/*
 * Accumulates from one origin keep their order. The first of two is on one element or on the whole
 * block, which libraries send by different paths. With the hint "unordered" a flush stands between.
 */
#include "harness/common/clock.h"
#include "topic.h"

#include <string.h>

#define CELLS 4099
#define STRIDE 64 /* the second operation is on every such cell, from the last one down */
#define READS 1024
#define MAX_SECONDS 2.0
enum { ORIGIN, TARGET };

static MPI_Aint cell(const struct stage *stage, int index)
{
    return at(stage, TARGET, (size_t)index * sizeof(int));
}

static void write_cells(const struct stage *stage, const int *values, int first, int count)
{
    CHECK(MPI_Accumulate, values + first, count, MPI_INT, TARGET, cell(stage, first), count,
          MPI_INT, MPI_REPLACE, stage->win);
}

static void read_cells(const struct stage *stage, int *values, int first, int count)
{
    if (count == 1)
        CHECK(MPI_Fetch_and_op, NULL, values + first, MPI_INT, TARGET, cell(stage, first),
              MPI_NO_OP, stage->win);
    else
        CHECK(MPI_Get_accumulate, NULL, 0, MPI_INT, values + first, count, MPI_INT, TARGET,
              cell(stage, first), count, MPI_INT, MPI_NO_OP, stage->win);
}

struct access {
    bool writes;
    int *values; /* what is written, or where it is read to */
};

static struct access access_with(bool writes, int first_value)
{
    int *values = kept(must_allocate(CELLS * sizeof(int)));
    for (int i = 0; i < CELLS; i++)
        values[i] = writes ? first_value + i : -1;
    return (struct access){writes, values};
}

static void issue(const struct stage *stage, struct access access, int first, int count)
{
    if (access.writes)
        write_cells(stage, access.values, first, count);
    else
        read_cells(stage, access.values, first, count);
}

static void issue_in_order(const struct stage *stage, struct access first, struct access second)
{
    bool block = chosen("first", "block");
    if (block)
        issue(stage, first, 0, CELLS);
    for (int i = CELLS - 1; i >= 0; i -= STRIDE) {
        if (!block)
            issue(stage, first, i, 1);
        if (chosen("hints", "unordered"))
            CHECK(MPI_Win_flush, TARGET, stage->win);
        issue(stage, second, i, 1);
    }
}

static void two_accesses(const struct trial *trial)
{
    const char *order = choice_of(trial->test, "order"); /* "raw" is a read after a write */
    struct access first = access_with(order[2] == 'w', 100000);
    struct access second = access_with(order[0] == 'w', 200000);
    struct stage *stage = stage_window(CELLS * sizeof(int), EPOCH_LOCK_ALL);
    open_epoch(stage);
    if (trial->rank == ORIGIN)
        issue_in_order(stage, first, second);
    close_epoch(stage);

    const int *read = !first.writes ? first.values : !second.writes ? second.values : NULL;
    const int *window = contents(stage->memory);
    for (int i = CELLS - 1; i >= 0; i -= STRIDE) {
        int should_read = first.writes ? first.values[i] : 0;
        int should_stay = second.writes ? second.values[i] : first.values[i];
        if (trial->rank == ORIGIN && read && read[i] != should_read)
            trial_fail(OUTCOME_WRONG_DATA, "%s: cell %d was read as %d, not %d", order, i, read[i],
                       should_read);
        if (trial->rank == TARGET && window[i] != should_stay)
            trial_fail(OUTCOME_WRONG_DATA, "%s: cell %d ended as %d, not %d", order, i, window[i],
                       should_stay);
    }
}

/* A hint that names one ordering is tried only with that one. */
static bool hint_fits(struct test_case *test)
{
    const char *hints = choice_of(test, "hints");
    return strlen(hints) != strlen("raw") || strcmp(hints, choice_of(test, "order")) == 0;
}

STUDY("ordering", "RMA-3", two_accesses,
      {AXIS("order", "waw", "raw", "war"), AXIS("first", "single", "block"),
       AXIS("hints", "none", "waw", "raw", "war", "unordered"), EACH_FLAVOR},
      .locks = true, .admit = hint_fits);

/* Returns how often the value rose, which shows that the two ranks overlapped. */
static int read_in_order(const struct stage *stage)
{
    int *seen = access_with(false, 0).values;
    for (int i = 0; i < READS; i++)
        CHECK(MPI_Fetch_and_op, NULL, &seen[i], MPI_INT, TARGET, cell(stage, 0), MPI_NO_OP,
              stage->win);
    CHECK(MPI_Win_flush, TARGET, stage->win);
    int rises = 0;
    for (int i = 1; i < READS; i++) {
        rises += seen[i] > seen[i - 1];
        if (seen[i] < seen[i - 1] || seen[i] < 0)
            trial_fail(OUTCOME_WRONG_DATA, "read %d gave %d after %d", i, seen[i], seen[i - 1]);
    }
    return rises;
}

/* Until the origin says that it has finished. Returns how far. */
static int count_up(const struct stage *stage, MPI_Request *finished)
{
    static const int one = 1;
    int count = 0;
    for (int done = 0; !done; count++) {
        CHECK(MPI_Accumulate, &one, 1, MPI_INT, TARGET, cell(stage, 0), 1, MPI_INT, MPI_SUM,
              stage->win);
        CHECK(MPI_Win_flush, TARGET, stage->win);
        PMPI_Test(finished, &done, MPI_STATUS_IGNORE);
    }
    return count;
}

/* While the target counts up, reads that were issued in order never go down. */
static void read_after_read(const struct trial *trial)
{
    struct stage *stage = stage_window(sizeof(int), EPOCH_LOCK_ALL);
    int rises = 0;
    open_epoch(stage);
    double end = seconds_now() + MAX_SECONDS;
    do {
        MPI_Request finished;
        if (trial->rank == ORIGIN) {
            rises = read_in_order(stage);
            PMPI_Send(NULL, 0, MPI_BYTE, TARGET, 0, trial->comm);
        } else {
            PMPI_Irecv(NULL, 0, MPI_BYTE, ORIGIN, 0, trial->comm, &finished);
            *(int *)stage->memory->image += count_up(stage, &finished);
        }
    } while (!ranks_or(rises > 0 || trial_has_failed() || seconds_now() > end));
    close_epoch(stage);
    expect_image(stage->memory, "the counter");
    trial_measure("overlap", rises);
    if (!ranks_or(rises > 0 || trial_has_failed()))
        trial_fail(OUTCOME_INCONCLUSIVE, "the counter never rose during the reads");
}
STUDY("ordering", "RMA-3", read_after_read, {AXIS("hints", "none", "rar"), EACH_FLAVOR},
      .locks = true);
