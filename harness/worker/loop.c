/* Runs the steps of one job, and reports each. */
#include "harness/base/clock.h"
#include "harness/protocol/frame.h"
#include "worker.h"

#include <string.h>

static struct frame_writer frames;

/* A host control gets the same data, so that it meets a fault that depends on the values. */
static uint64_t seed_of(const struct test_case *test_case)
{
    const char *id = text_string(&describe_case(test_case)->id);
    return hash_bytes(id, strlen(id));
}

static bool has_threads(void)
{
    int level = MPI_THREAD_SINGLE;
    PMPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}

static struct verdict run_case(const struct test_case *test_case, enum step_mode mode, size_t step)
{
    current.test_case = test_case;
    current.memory = mode == STEP_CONTROL ? "system" : test_case->memory;
    current.seed = seed_of(test_case);
    test_start(step, mode);
    current.comm = ranks_fresh_communicator();
    if (test_case->needs.threads && !has_threads())
        test_skip("the library does not provide MPI_THREAD_MULTIPLE");
    else
        run_body();
    /* Messages may be left over after an error, and must not meet a later communicator. */
    if (!test_had_error())
        PMPI_Comm_free(&current.comm);
    struct verdict verdict = test_finish();
    trap_reset();
    leave_io_folder();
    return verdict;
}

/* Returns whether the ranks can run another. */
static bool run_step(size_t position, enum step_mode mode, size_t step)
{
    /* On a damaged heap the generator may crash, which must not cost the step before its end. */
    if (!is_at_hand(position))
        frame_flush(&frames);
    const struct test_case *test_case = case_at(position);
    if (current.rank == 0) {
        frame_begin(&frames, "begin");
        frame_add_number(&frames, step);
        frame_end(&frames);
        frame_flush(&frames); /* with the end of the step before */
    }
    double start = seconds_now();
    struct verdict verdict = run_case(test_case, mode, step);
    if (current.rank == 0) {
        frame_begin(&frames, "end");
        frame_add_number(&frames, step);
        frame_add_number(&frames, (uint64_t)(1e6 * (seconds_now() - start)));
        frame_add_verdict(&frames, &verdict);
        frame_end(&frames);
    }
    return !verdict.leaves_job;
}

const struct test_case *first_case_of(const char *plan)
{
    struct plan_range range = {0};
    plan_next(&plan, &range);
    return case_at(range.start);
}

void run_plan(const char *plan)
{
    bool going = true;
    size_t step = 0;
    for (struct plan_range range; going && plan_next(&plan, &range);)
        for (size_t i = 0; going && i < range.count; i++)
            going = run_step(range.start + i, range.mode, step++);
    if (current.rank == 0) {
        frame_begin(&frames, "done");
        frame_end(&frames);
        frame_flush(&frames);
    }
}
