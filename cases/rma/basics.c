/* What beginners ask. Each rank works on its right neighbour's window. */
#include "fixture.h"
#include "harness/base/clock.h"

#include <sched.h>
#include <stdlib.h>

#define COUNT 131
#define SECONDS_TO_WAIT 0.1
#define COMMON_FLAVORS FLAVORS(EPOCH_FENCE, "create", "allocate")

/* The image of a buffer becomes factor * (i + 1) at each place i. */
static struct buffer *multiples(struct buffer *buffer, int factor)
{
    for (size_t i = 0; i < buffer->size / sizeof(int); i++)
        ((int *)buffer->image)[i] = factor * (int)(i + 1);
    return buffer;
}

static struct buffer *holding(struct buffer *buffer, int factor)
{
    upload(multiples(buffer, factor));
    return buffer;
}

static int right_of(const struct window_fixture *fixture)
{
    return fixture->window.target;
}

static void old_value_comes_back(void)
{
    struct window_fixture *fixture = create_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(fixture->memory, 10);
    struct buffer *origin = holding(zeros("origin_addr", COUNT * sizeof(int)), 3);
    struct buffer *result = zeros("result_addr", COUNT * sizeof(int));
    open_epoch(fixture);
    CHECK(MPI_Get_accumulate, origin->data, COUNT, MPI_INT, result->data, COUNT, MPI_INT,
          right_of(fixture), at(fixture, right_of(fixture), 0), COUNT, MPI_INT, MPI_SUM,
          fixture->win);
    close_epoch(fixture);
    check_image(multiples(result, 10), "result_addr");
    check_image(multiples(fixture->memory, 13), "the window");
    check_image(origin, "origin_addr");
}
TEST("rma/basics", "RMA-4", old_value_comes_back, {HOST_AND_DEVICE, COMMON_FLAVORS});

static void accumulate_anywhere(void)
{
    struct window_fixture *fixture = create_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(fixture->memory, 10);
    struct buffer *origin = holding(zeros("origin_addr", COUNT * sizeof(int)), 3);
    open_epoch(fixture);
    CHECK(MPI_Accumulate, origin->data, COUNT, MPI_INT, right_of(fixture),
          at(fixture, right_of(fixture), 0), COUNT, MPI_INT, MPI_SUM, fixture->win);
    close_epoch(fixture);
    check_image(multiples(fixture->memory, 13), "the window");
    test_observe(ranks_share_memory() ? "works-on-one-node" : "works-between-nodes",
                 "by the library's own MPI_COMM_TYPE_SHARED");
}
TEST("rma/basics", "RMA-5", accumulate_anywhere, {HOST_AND_DEVICE, COMMON_FLAVORS});

static void get_then_reduce_local(void)
{
    struct window_fixture *fixture = create_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(fixture->memory, 10);
    struct buffer *fetched = zeros("inbuf", COUNT * sizeof(int));
    struct buffer *sum = holding(zeros("inoutbuf", COUNT * sizeof(int)), 3);
    open_epoch(fixture);
    CHECK(MPI_Get, fetched->data, COUNT, MPI_INT, right_of(fixture),
          at(fixture, right_of(fixture), 0), COUNT, MPI_INT, fixture->win);
    close_epoch(fixture);
    CHECK_OR_END(MPI_Reduce_local, fetched->data, sum->data, COUNT, MPI_INT, MPI_SUM);
    check_image(multiples(sum, 13), "inoutbuf");
    check_image(fixture->memory, "the window");
}
TEST("rma/basics", "RMA-16", get_then_reduce_local, {HOST_AND_DEVICE, COMMON_FLAVORS});

static size_t chosen_bytes(void)
{
    return sizeof(int) * strtoul(choice_of(current.test_case, "n"), NULL, 10);
}

static struct buffer *update_right(const struct window_fixture *fixture)
{
    int count = (int)(chosen_bytes() / sizeof(int));
    int right = right_of(fixture);
    struct buffer *origin = holding(zeros("origin_addr", chosen_bytes()), 7);
    if (chosen("call", "accumulate"))
        CHECK(MPI_Accumulate, origin->data, count, MPI_INT, right, at(fixture, right, 0), count,
              MPI_INT, MPI_SUM, fixture->win);
    else
        CHECK(MPI_Put, origin->data, count, MPI_INT, right, at(fixture, right, 0), count, MPI_INT,
              fixture->win);
    return origin;
}

#define UPDATES AXIS("call", "put", "accumulate"), AXIS("n", "1", "16411")

/* No other synchronisation follows the fence. */
static void fence_completes(void)
{
    struct window_fixture *fixture = create_window(chosen_bytes(), EPOCH_FENCE);
    open_epoch(fixture);
    struct buffer *origin = update_right(fixture);
    CHECK(MPI_Win_fence, MPI_MODE_NOSUCCEED, fixture->win);
    holding(origin, -1);
    check_image(multiples(fixture->memory, 7), "the window");
}
TEST("rma/basics", "RMA-9", fence_completes, {HOST_AND_DEVICE, UPDATES, EACH_FLAVOR});

/* The target reads with MPI_Get, as its own loads need not see the update inside the epoch. */
static void flush_completes(void)
{
    struct window_fixture *fixture = create_window(chosen_bytes(), EPOCH_LOCK_ALL);
    int count = (int)(chosen_bytes() / sizeof(int));
    struct buffer *seen = zeros("what the target read", chosen_bytes());
    open_epoch(fixture);
    struct buffer *origin = update_right(fixture);
    CHECK(MPI_Win_flush, right_of(fixture), fixture->win);
    holding(origin, -1);
    end_if_failed(!test_had_error());
    CHECK(MPI_Get, seen->data, count, MPI_INT, current.rank, at(fixture, current.rank, 0), count,
          MPI_INT, fixture->win);
    CHECK(MPI_Win_flush, current.rank, fixture->win);
    check_image(multiples(seen, 7), "what the target read");
    close_epoch(fixture);
}
TEST("rma/basics", "RMA-15", flush_completes, {HOST_AND_DEVICE, UPDATES, EACH_FLAVOR_LOCKED});

/* Rank 1 holds its fence back until rank 0 says that it is through, or for a while. */
static void late_rank(void)
{
    struct window_fixture *fixture = create_window(sizeof(int), EPOCH_FENCE);
    int mode = chosen("assert", "noprecede") ? MPI_MODE_NOPRECEDE : 0;
    int through = 0;
    MPI_Request word = MPI_REQUEST_NULL;
    if (current.rank == 1)
        PMPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, current.comm, &word);
    ranks_barrier();
    for (double end = seconds_now() + SECONDS_TO_WAIT;
         current.rank == 1 && !through && seconds_now() < end; sched_yield())
        PMPI_Test(&word, &through, MPI_STATUS_IGNORE);
    CHECK(MPI_Win_fence, mode, fixture->win);
    if (current.rank == 0)
        PMPI_Isend(NULL, 0, MPI_BYTE, 1, 0, current.comm, &word);
    PMPI_Wait(&word, MPI_STATUS_IGNORE);
    close_epoch(fixture);
    test_observe(ranks_or(through) ? "does-not-wait" : "waits",
                 "the first fence, with one rank %g s late", SECONDS_TO_WAIT);
}
TEST("rma/basics", "RMA-10", late_rank,
     {HOST_ALONE, AXIS("assert", "none", "noprecede"), COMMON_FLAVORS}, .reading_if_failed = FAILS);

/* This breaks the rules on purpose: it looks at the window before the epoch is closed. */
static void erroneous_barrier(void)
{
    struct window_fixture *fixture = create_window(chosen_bytes(), EPOCH_FENCE);
    open_epoch(fixture);
    update_right(fixture);
    CHECK_OR_END(MPI_Barrier, current.comm);
    size_t count = chosen_bytes() / sizeof(int);
    bool missing = ((const int *)contents(fixture->memory))[count - 1] != 7 * (int)count;
    close_epoch(fixture);
    test_observe(ranks_or(missing) ? "not-arrived" : "arrived-this-time",
                 "an erroneous program: a barrier in place of a fence");
}
TEST("rma/basics", "RMA-10", erroneous_barrier, {HOST_ALONE, UPDATES, COMMON_FLAVORS},
     .reading_if_failed = FAILS);
