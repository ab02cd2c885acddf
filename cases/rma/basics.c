/* What beginners ask. Each rank works on its right neighbour's window. */
#include "harness/common/clock.h"
#include "topic.h"

#include <sched.h>
#include <stdlib.h>

#define COUNT 131
#define SECONDS_TO_WAIT 0.1
#define COMMON_FLAVORS AXIS("window", "create", "allocate")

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

static int right_of(const struct stage *stage)
{
    return stage->window.target;
}

static void old_value_comes_back(const struct trial *trial)
{
    (void)trial;
    struct stage *stage = stage_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(stage->memory, 10);
    struct buffer *origin = holding(zeros("origin_addr", COUNT * sizeof(int)), 3);
    struct buffer *result = zeros("result_addr", COUNT * sizeof(int));
    open_epoch(stage);
    CHECK(MPI_Get_accumulate, origin->data, COUNT, MPI_INT, result->data, COUNT, MPI_INT,
          right_of(stage), at(stage, right_of(stage), 0), COUNT, MPI_INT, MPI_SUM, stage->win);
    close_epoch(stage);
    expect_image(multiples(result, 10), "result_addr");
    expect_image(multiples(stage->memory, 13), "the window");
    expect_image(origin, "origin_addr");
}
STUDY("basics", "RMA-4", old_value_comes_back, {COMMON_FLAVORS});

static void accumulate_anywhere(const struct trial *trial)
{
    (void)trial;
    struct stage *stage = stage_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(stage->memory, 10);
    struct buffer *origin = holding(zeros("origin_addr", COUNT * sizeof(int)), 3);
    open_epoch(stage);
    CHECK(MPI_Accumulate, origin->data, COUNT, MPI_INT, right_of(stage),
          at(stage, right_of(stage), 0), COUNT, MPI_INT, MPI_SUM, stage->win);
    close_epoch(stage);
    expect_image(multiples(stage->memory, 13), "the window");
    trial_observe(ranks_share_memory() ? "works-on-one-node" : "works-between-nodes",
                  "by the library's own MPI_COMM_TYPE_SHARED");
}
STUDY("basics", "RMA-5", accumulate_anywhere, {COMMON_FLAVORS});

static void get_then_reduce_local(const struct trial *trial)
{
    (void)trial;
    struct stage *stage = stage_window(COUNT * sizeof(int), EPOCH_FENCE);
    holding(stage->memory, 10);
    struct buffer *fetched = zeros("inbuf", COUNT * sizeof(int));
    struct buffer *sum = holding(zeros("inoutbuf", COUNT * sizeof(int)), 3);
    open_epoch(stage);
    CHECK(MPI_Get, fetched->data, COUNT, MPI_INT, right_of(stage), at(stage, right_of(stage), 0),
          COUNT, MPI_INT, stage->win);
    close_epoch(stage);
    SAFE(MPI_Reduce_local, fetched->data, sum->data, COUNT, MPI_INT, MPI_SUM);
    expect_image(multiples(sum, 13), "inoutbuf");
    expect_image(stage->memory, "the window");
}
STUDY("basics", "RMA-16", get_then_reduce_local, {COMMON_FLAVORS});

static size_t chosen_bytes(void)
{
    return sizeof(int) * strtoul(choice_of(running_trial()->test, "n"), NULL, 10);
}

static struct buffer *update_right(const struct stage *stage)
{
    int count = (int)(chosen_bytes() / sizeof(int));
    int right = right_of(stage);
    struct buffer *origin = holding(zeros("origin_addr", chosen_bytes()), 7);
    if (chosen("call", "accumulate"))
        CHECK(MPI_Accumulate, origin->data, count, MPI_INT, right, at(stage, right, 0), count,
              MPI_INT, MPI_SUM, stage->win);
    else
        CHECK(MPI_Put, origin->data, count, MPI_INT, right, at(stage, right, 0), count, MPI_INT,
              stage->win);
    return origin;
}

#define UPDATES AXIS("call", "put", "accumulate"), AXIS("n", "1", "16411")

/* No other synchronisation follows the fence. */
static void fence_completes(const struct trial *trial)
{
    (void)trial;
    struct stage *stage = stage_window(chosen_bytes(), EPOCH_FENCE);
    open_epoch(stage);
    struct buffer *origin = update_right(stage);
    CHECK(MPI_Win_fence, MPI_MODE_NOSUCCEED, stage->win);
    holding(origin, -1);
    expect_image(multiples(stage->memory, 7), "the window");
}
STUDY("basics", "RMA-9", fence_completes, {UPDATES, EACH_FLAVOR});

/* The target reads with MPI_Get, as its own loads need not see the update inside the epoch. */
static void flush_completes(const struct trial *trial)
{
    struct stage *stage = stage_window(chosen_bytes(), EPOCH_LOCK_ALL);
    int count = (int)(chosen_bytes() / sizeof(int));
    struct buffer *seen = zeros("what the target read", chosen_bytes());
    open_epoch(stage);
    struct buffer *origin = update_right(stage);
    CHECK(MPI_Win_flush, right_of(stage), stage->win);
    holding(origin, -1);
    end_if_failed(!trial_had_error());
    CHECK(MPI_Get, seen->data, count, MPI_INT, trial->rank, at(stage, trial->rank, 0), count,
          MPI_INT, stage->win);
    CHECK(MPI_Win_flush, trial->rank, stage->win);
    expect_image(multiples(seen, 7), "what the target read");
    close_epoch(stage);
}
STUDY("basics", "RMA-15", flush_completes, {UPDATES, EACH_FLAVOR}, .locks = true);

/* Rank 1 holds its fence back until rank 0 says that it is through, or for a while. */
static void late_rank(const struct trial *trial)
{
    struct stage *stage = stage_window(sizeof(int), EPOCH_FENCE);
    int mode = chosen("assert", "noprecede") ? MPI_MODE_NOPRECEDE : 0;
    int through = 0;
    MPI_Request word = MPI_REQUEST_NULL;
    if (trial->rank == 1)
        PMPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, trial->comm, &word);
    ranks_barrier();
    for (double end = seconds_now() + SECONDS_TO_WAIT;
         trial->rank == 1 && !through && seconds_now() < end; sched_yield())
        PMPI_Test(&word, &through, MPI_STATUS_IGNORE);
    CHECK(MPI_Win_fence, mode, stage->win);
    if (trial->rank == 0)
        PMPI_Isend(NULL, 0, MPI_BYTE, 1, 0, trial->comm, &word);
    PMPI_Wait(&word, MPI_STATUS_IGNORE);
    close_epoch(stage);
    trial_observe(ranks_or(through) ? "does-not-wait" : "waits",
                  "the first fence, with one rank %g s late", SECONDS_TO_WAIT);
}
STUDY("basics", "RMA-10", late_rank, {AXIS("assert", "none", "noprecede"), COMMON_FLAVORS},
      HOST_ALONE, .reading_if_failed = "fails");

/* This breaks the rules on purpose: it looks at the window before the epoch is closed. */
static void erroneous_barrier(const struct trial *trial)
{
    struct stage *stage = stage_window(chosen_bytes(), EPOCH_FENCE);
    open_epoch(stage);
    update_right(stage);
    SAFE(MPI_Barrier, trial->comm);
    size_t count = chosen_bytes() / sizeof(int);
    bool missing = ((const int *)contents(stage->memory))[count - 1] != 7 * (int)count;
    close_epoch(stage);
    trial_observe(ranks_or(missing) ? "not-arrived" : "arrived-this-time",
                  "an erroneous program: a barrier in place of a fence");
}
STUDY("basics", "RMA-10", erroneous_barrier, {UPDATES, COMMON_FLAVORS}, HOST_ALONE,
      .reading_if_failed = "fails");
