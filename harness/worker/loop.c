/* Runs the cases of one launch, each followed by its host twin if it failed on GPU memory. */
#include "harness/base/clock.h"
#include "harness/protocol/frame.h"
#include "kinds/grammar.h"
#include "worker.h"

#include <string.h>

/* A case that ends in an error keeps its buffers and communicator, so a job takes only so many. */
#define MAX_SPOILING_CASES 500

static struct frame_writer frames;
static int rank, ranks, spoiling_cases;

static void begin_frame(const char *type, size_t position, bool twin)
{
    frame_begin(&frames, type);
    frame_add_number(&frames, position);
    frame_add_number(&frames, twin);
}

/* A twin gets the same data, so that it meets a fault that depends on the values. */
static uint64_t seed_of(const struct test_case *test)
{
    const char *id = describe_case(test).id;
    return hash_bytes(id, strlen(id));
}

static bool has_threads(void)
{
    int level = MPI_THREAD_SINGLE;
    PMPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE;
}

static struct verdict run_trial(const struct planned_case *planned, bool twin,
                                const struct worker_options *options)
{
    const struct test_case *test = &planned->test;
    const char *memory = twin ? "system" : test->memory;
    test_start(planned->position, twin, rank);
    current = (struct test_context){test,
                                    memory,
                                    ranks_fresh_communicator(),
                                    rank,
                                    ranks,
                                    seed_of(test),
                                    options->io_dir,
                                    options->request_option,
                                    options->spawn_command};
    if (test->needs.threads && !has_threads())
        test_skip("the library does not provide MPI_THREAD_MULTIPLE");
    else
        run_body();
    /* Messages may be left over after an error, and must not meet a later communicator. */
    if (!test_had_error())
        PMPI_Comm_free(&current.comm);
    struct verdict verdict = test_finish();
    trap_reset();
    return verdict;
}

/* Runs and reports a case or its twin. */
static enum outcome run_step(const struct planned_case *planned, bool twin,
                             const struct worker_options *options)
{
    if (rank == 0) {
        begin_frame("begin", planned->position, twin);
        frame_end(&frames);
        frame_flush(&frames); /* with the end of the step before */
    }
    double start = seconds_now();
    struct verdict verdict = run_trial(planned, twin, options);
    if (rank == 0) {
        begin_frame("end", planned->position, twin);
        frame_add_number(&frames, (uint64_t)(1e6 * (seconds_now() - start)));
        frame_add_verdict(&frames, &verdict);
        frame_end(&frames);
    }
    spoiling_cases += verdict.leaves_job ? MAX_SPOILING_CASES : verdict.taints_job;
    return verdict.outcome;
}

void run_cases(MPI_Comm world, const struct planned_case *cases, size_t count,
               const struct worker_options *options)
{
    PMPI_Comm_rank(world, &rank);
    PMPI_Comm_size(world, &ranks);
    for (size_t i = 0; i < count && spoiling_cases < MAX_SPOILING_CASES; i++) {
        bool failed =
            (i == 0 && options->twin_first) || is_failure(run_step(&cases[i], false, options));
        if (failed && kind_is_gpu(cases[i].test.memory))
            run_step(&cases[i], true, options);
    }
    if (rank == 0) {
        frame_begin(&frames, "done");
        frame_end(&frames);
        frame_flush(&frames);
    }
}
