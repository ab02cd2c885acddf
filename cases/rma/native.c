/* Q18: which atomics need nothing of their target, and how long they take against a plain get. */
#include "absence.h"
#include "cases/element.h"
#include "fixture.h"
#include "gpu/gpu.h"
#include "harness/base/clock.h"

#include <stdlib.h>
#include <string.h>

#define SECONDS_AWAY 0.03
#define MAX_SAMPLES 101
#define SECONDS_TO_SAMPLE 0.02
#define CHECKED 16 /* elements, after the one of zeros that is timed */
#define COMPARE_AND_SWAP "compare_and_swap"
enum { ORIGIN, TARGET };

static const char *datatype_names[64], *operation_names[OP_COUNT + 2];

__attribute__((constructor)) static void name_the_axes(void)
{
    for (size_t i = 0; i < element_count; i++)
        datatype_names[i] = elements[i].name;
    for (size_t i = 0; i < OP_COUNT; i++)
        operation_names[i] = operations[i].name;
    operation_names[OP_COUNT] = COMPARE_AND_SWAP;
}

/* The operands are on the host. */
struct atomic {
    const struct window_fixture *fixture;
    const struct element *element;
    enum operation operation;
    size_t offset; /* in the window */
    long double operand[2], compare[2], result[2];
};

static void do_atomic(void *context)
{
    struct atomic *a = context;
    MPI_Aint place = at(a->fixture, TARGET, a->offset);
    if (a->operation == OP_NONE)
        CHECK(MPI_Compare_and_swap, a->operand, a->compare, a->result, a->element->type, TARGET,
              place, a->fixture->win);
    else
        CHECK(MPI_Fetch_and_op, a->operand, a->result, a->element->type, TARGET, place,
              operations[a->operation].op, a->fixture->win);
    CHECK(MPI_Win_flush, TARGET, a->fixture->win);
}

static void do_get(void *context)
{
    struct atomic *a = context;
    CHECK(MPI_Get, a->result, 1, a->element->type, TARGET, at(a->fixture, TARGET, a->offset), 1,
          a->element->type, a->fixture->win);
    CHECK(MPI_Win_flush, TARGET, a->fixture->win);
}

enum { IN_WINDOW = 1, AT_ORIGIN = 2 };

static void compute(const struct atomic *a, unsigned contributors, size_t index, void *to)
{
    struct contribution data = {current.seed, a->operation == OP_NONE ? OP_REPLACE : a->operation,
                                contributors, index, current.ranks};
    elements_compute(a->element, data, 1, to);
}

static void check_result(const struct atomic *a, unsigned contributors, size_t index,
                         const char *what)
{
    long double wanted[2];
    compute(a, contributors, index, wanted);
    if (!elements_equal(a->element, a->operation, (const char *)a->result, (const char *)wanted))
        test_fail(OUTCOME_WRONG_DATA, "%s is wrong", what);
}

/* A hint can choose another path than the matrix of atomics takes, and a wrong one may be fast. */
static void check_values(struct atomic a)
{
    for (size_t index = 1; index <= CHECKED; index++) {
        a.offset = index * a.element->size;
        compute(&a, AT_ORIGIN, index, a.operand);
        compute(&a, IN_WINDOW, index, a.compare);
        do_atomic(&a);
        check_result(&a, IN_WINDOW, index, "the old value");
        do_get(&a);
        check_result(&a, IN_WINDOW | AT_ORIGIN, index, "the target's new value");
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median in microseconds, while the target waits inside MPI. It also warms the path up. */
static double latency_of(void (*operation)(void *), struct atomic *a)
{
    double samples[MAX_SAMPLES];
    size_t count = 0;
    operation(a);
    double end = seconds_now() + SECONDS_TO_SAMPLE;
    do {
        double start = seconds_now();
        operation(a);
        samples[count++] = seconds_now() - start;
    } while (count < MAX_SAMPLES && seconds_now() < end && !test_had_error());
    qsort(samples, count, sizeof *samples, ascending);
    return 1e6 * samples[count / 2];
}

static const char *dependence_of(struct atomic *a)
{
    if (completes_during(STOPPED, SECONDS_AWAY, do_atomic, a))
        return "completes-without-the-target";
    if (!completes_during(ASLEEP, SECONDS_AWAY, do_atomic, a))
        return "needs-the-target";
    /* The first try may have been a stall of this machine's. */
    return completes_during(STOPPED, 2 * SECONDS_AWAY, do_atomic, a)
               ? "completes-without-the-target"
               : "needs-a-progress-thread";
}

static void independence(void)
{
    const struct element *element = &elements[index_on(current.test_case, "datatype")];
    struct atomic a = {create_window((CHECKED + 1) * element->size, EPOCH_LOCK_ALL), element,
                       index_on(current.test_case, "op")};
    for (size_t index = 1; index <= CHECKED; index++)
        compute(&a, IN_WINDOW, index, a.fixture->memory->image + index * element->size);
    upload(a.fixture->memory);
    open_epoch(a.fixture);
    if (current.rank == ORIGIN)
        check_values(a);
    double get_latency = current.rank == ORIGIN ? latency_of(do_get, &a) : 0;
    double latency = current.rank == ORIGIN ? latency_of(do_atomic, &a) : 0;
    end_if_failed(!test_had_error());
    const char *reading = ranks_or(test_has_failed()) ? "" : dependence_of(&a);
    close_epoch(a.fixture);
    test_observe(reading, "one operation and a flush, in an MPI_Win_lock_all epoch");
    /* The software GPU has no timing to speak of. */
    if (!(a.fixture->memory->allocator->on_device && gpu_emulator())) {
        test_measure("microseconds", latency);
        test_measure("get_microseconds", get_latency);
    }
}

static bool is_legal(struct test_case *test)
{
    static const char *const telling[][2] = {
        {"int", "sum"},     {"int64", "sum"}, {"int64", "replace"}, {"int64", COMPARE_AND_SWAP},
        {"uint64", "bxor"}, {"int64", "max"}, {"double", "sum"},    {"double_complex", "prod"},
    };
    const struct element *element = &elements[index_on(test, "datatype")];
    enum operation operation = index_on(test, "op");
    bool is_telling = false;
    for (size_t i = 0; i < LENGTH(telling); i++)
        is_telling |= strcmp(telling[i][0], element->name) == 0 &&
                      strcmp(telling[i][1], operation_names[operation]) == 0;
    test->profile = is_telling ? test->profile : PROFILE_FULL;
    return element->group & (operation == OP_NONE ? COMPARABLE : operations[operation].groups);
}

TEST("rma/native", "Q18", independence,
     {HOST_AND_DEVICE,
      {"datatype", datatype_names, sizeof(char *)},
      {"op", operation_names, sizeof(char *)},
      EACH_FLAVOR,
      AXIS("hints", "none", "same_op", "single_intrinsic")},
     .reading_if_failed = FAILS, .seconds = 4, .runs_alone = true, .admit = is_legal);
