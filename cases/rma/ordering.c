/*
 * Accumulates from one origin keep their order. The first of two is on one element or on the whole
 * block, which libraries send by different paths. With the hint "unordered" a flush stands between.
 */
#include "fixture.h"
#include "harness/base/clock.h"

#include <string.h>

#define CELLS 4099
#define STRIDE 64 /* the second operation is on every such cell, from the last one down */
#define READS 1024
#define READS_BETWEEN_MEETINGS 256
#define MAX_SECONDS 2
enum { ORIGIN, TARGET };
enum { FINISHED, MEETING }; /* tags */

static MPI_Aint cell(const struct window_fixture *fixture, int index)
{
    return at(fixture, TARGET, (size_t)index * sizeof(int));
}

static void write_cells(const struct window_fixture *fixture, const int *values, int first,
                        int count)
{
    CHECK(MPI_Accumulate, values + first, count, MPI_INT, TARGET, cell(fixture, first), count,
          MPI_INT, MPI_REPLACE, fixture->win);
}

static void read_cells(const struct window_fixture *fixture, int *values, int first, int count)
{
    if (count == 1)
        CHECK(MPI_Fetch_and_op, NULL, values + first, MPI_INT, TARGET, cell(fixture, first),
              MPI_NO_OP, fixture->win);
    else
        CHECK(MPI_Get_accumulate, NULL, 0, MPI_INT, values + first, count, MPI_INT, TARGET,
              cell(fixture, first), count, MPI_INT, MPI_NO_OP, fixture->win);
}

struct access {
    bool writes;
    int *values; /* what is written, or where it is read to */
};

static struct access access_with(bool writes, int first_value)
{
    int *values = test_allocate(CELLS * sizeof(int));
    for (int i = 0; i < CELLS; i++)
        values[i] = writes ? first_value + i : -1;
    return (struct access){writes, values};
}

static void issue(const struct window_fixture *fixture, struct access access, int first, int count)
{
    if (access.writes)
        write_cells(fixture, access.values, first, count);
    else
        read_cells(fixture, access.values, first, count);
}

static void issue_in_order(const struct window_fixture *fixture, struct access first,
                           struct access second)
{
    bool block = chosen("first", "block");
    if (block)
        issue(fixture, first, 0, CELLS);
    for (int i = CELLS - 1; i >= 0; i -= STRIDE) {
        if (!block)
            issue(fixture, first, i, 1);
        if (chosen("hints", "unordered"))
            CHECK(MPI_Win_flush, TARGET, fixture->win);
        issue(fixture, second, i, 1);
    }
}

static void two_accesses(void)
{
    const char *order = choice_of(current.test_case, "order"); /* "raw" is a read after a write */
    struct access first = access_with(order[2] == 'w', 100000);
    struct access second = access_with(order[0] == 'w', 200000);
    struct window_fixture *fixture = create_window(CELLS * sizeof(int), EPOCH_LOCK_ALL);
    open_epoch(fixture);
    if (current.rank == ORIGIN)
        issue_in_order(fixture, first, second);
    close_epoch(fixture);

    const int *read = !first.writes ? first.values : !second.writes ? second.values : NULL;
    const int *window = contents(fixture->memory);
    for (int i = CELLS - 1; i >= 0; i -= STRIDE) {
        int should_read = first.writes ? first.values[i] : 0;
        int should_stay = second.writes ? second.values[i] : first.values[i];
        if (current.rank == ORIGIN && read && read[i] != should_read)
            test_fail(OUTCOME_WRONG_DATA, "%s: cell %d was read as %d, not %d", order, i, read[i],
                      should_read);
        if (current.rank == TARGET && window[i] != should_stay)
            test_fail(OUTCOME_WRONG_DATA, "%s: cell %d ended as %d, not %d", order, i, window[i],
                      should_stay);
    }
}

/* A hint that names one ordering is tried only with that one. */
static bool hint_fits(struct test_case *test)
{
    const char *hints = choice_of(test, "hints");
    return strlen(hints) != strlen("raw") || strcmp(hints, choice_of(test, "order")) == 0;
}

TEST("rma/ordering", "RMA-3", two_accesses,
     {HOST_AND_DEVICE, AXIS("order", "waw", "raw", "war"), AXIS("first", "single", "block"),
      AXIS("hints", "none", "waw", "raw", "war", "unordered"), EACH_FLAVOR_LOCKED},
     .admit = hint_fits);

/*
 * Returns how often the value rose, which shows that the two ranks overlapped. A busy machine may
 * never run both at once, so now and then the origin waits for the target to add one more. That
 * is no flush, and completes none of the reads.
 */
static int read_in_order(const struct window_fixture *fixture)
{
    int *seen = access_with(false, 0).values;
    for (int i = 0; i < READS; i++) {
        CHECK(MPI_Fetch_and_op, NULL, &seen[i], MPI_INT, TARGET, cell(fixture, 0), MPI_NO_OP,
              fixture->win);
        if (i % READS_BETWEEN_MEETINGS == 0)
            PMPI_Sendrecv(NULL, 0, MPI_BYTE, TARGET, MEETING, NULL, 0, MPI_BYTE, TARGET, MEETING,
                          current.comm, MPI_STATUS_IGNORE);
    }
    CHECK(MPI_Win_flush, TARGET, fixture->win);
    PMPI_Send(NULL, 0, MPI_BYTE, TARGET, FINISHED, current.comm);
    int rises = 0;
    for (int i = 1; i < READS; i++) {
        rises += seen[i] > seen[i - 1];
        if (seen[i] < seen[i - 1] || seen[i] < 0)
            test_fail(OUTCOME_WRONG_DATA, "read %d gave %d after %d", i, seen[i], seen[i - 1]);
    }
    return rises;
}

/* Until the origin says that it has finished. Returns how far. */
static int count_up(const struct window_fixture *fixture)
{
    static const int one = 1;
    MPI_Status word = {.MPI_TAG = MEETING};
    int count = 0;
    for (int has_word = 0; !has_word || word.MPI_TAG != FINISHED; count++) {
        PMPI_Iprobe(ORIGIN, MPI_ANY_TAG, current.comm, &has_word, &word);
        CHECK(MPI_Accumulate, &one, 1, MPI_INT, TARGET, cell(fixture, 0), 1, MPI_INT, MPI_SUM,
              fixture->win);
        CHECK(MPI_Win_flush, TARGET, fixture->win);
        if (has_word)
            PMPI_Recv(NULL, 0, MPI_BYTE, ORIGIN, word.MPI_TAG, current.comm, MPI_STATUS_IGNORE);
        if (has_word && word.MPI_TAG == MEETING)
            PMPI_Send(NULL, 0, MPI_BYTE, ORIGIN, MEETING, current.comm);
    }
    return count;
}

/* While the target counts up, reads that were issued in order never go down. */
static void read_after_read(void)
{
    struct window_fixture *fixture = create_window(sizeof(int), EPOCH_LOCK_ALL);
    int rises = 0;
    open_epoch(fixture);
    double end = seconds_now() + MAX_SECONDS;
    do {
        if (current.rank == ORIGIN)
            rises = read_in_order(fixture);
        else
            *(int *)fixture->memory->image += count_up(fixture);
    } while (!ranks_or(rises > 0 || test_has_failed() || seconds_now() > end));
    close_epoch(fixture);
    check_image(fixture->memory, "the counter");
    test_measure("overlap", rises);
    if (!ranks_or(rises > 0 || test_has_failed()))
        test_fail(OUTCOME_INCONCLUSIVE, "the counter never rose during the reads");
}
TEST("rma/ordering", "RMA-3", read_after_read,
     {HOST_AND_DEVICE, AXIS("hints", "none", "rar"), EACH_FLAVOR_LOCKED}, .seconds = MAX_SECONDS,
     .runs_alone = true);
