/* What a rank does in one iteration of a contention test (counter.h). All races are between equal
 * operations. */
#include "counter.h"

#include <sched.h>

static int64_t fetch_and_add(struct counter *c, const union number *term)
{
    union number old = {.as_int64 = -1};
    CHECK(MPI_Fetch_and_op, term, &old, c->type, 0, c->counter, MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return value_of_number(c, old);
}

static void add_blindly(struct counter *c, int times)
{
    for (int i = 0; i < times; i++)
        CHECK(MPI_Accumulate, &c->one, 1, c->type, 0, c->counter, 1, c->type, MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
}

static struct event fetch_and_op_iteration(struct counter *c)
{
    return (struct event){fetch_and_add(c, &c->one), .adds = true};
}

static struct event get_accumulate_iteration(struct counter *c)
{
    union number old = {.as_int64 = -1};
    CHECK(MPI_Get_accumulate, &c->one, 1, c->type, &old, 1, c->type, 0, c->counter, 1, c->type,
          MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){value_of_number(c, old), .adds = true};
}

/* Adding 0 only shows the overlap; the total is what counts. */
static struct event accumulate_iteration(struct counter *c)
{
    add_blindly(c, 4);
    return (struct event){fetch_and_add(c, &c->zero), .added_before = 4};
}

/* The two calls often take different paths, such as a message and a hardware atomic. */
static struct event racing_iteration(struct counter *c)
{
    return c->rank % 2 ? accumulate_iteration(c) : fetch_and_op_iteration(c);
}

static struct event no_op_iteration(struct counter *c)
{
    union number now = {.as_int64 = -1};
    add_blindly(c, 1);
    CHECK(MPI_Fetch_and_op, NULL, &now, c->type, 0, c->counter, MPI_NO_OP, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){value_of_number(c, now), .added_before = 1};
}

static int compare_and_swap(struct counter *c, MPI_Aint place, int expected, int value)
{
    int old = -1;
    CHECK(MPI_Compare_and_swap, &value, &expected, &old, MPI_INT, 0, place, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return old;
}

static int swap(struct counter *c, int value)
{
    int old = -1;
    if (chosen("turn", "get_accumulate_lock"))
        CHECK(MPI_Get_accumulate, &value, 1, MPI_INT, &old, 1, MPI_INT, 0, c->lock, 1, MPI_INT,
              MPI_REPLACE, c->win);
    else
        CHECK(MPI_Fetch_and_op, &value, &old, MPI_INT, 0, c->lock, MPI_REPLACE, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return old;
}

/* Whether to try again. The other rank may need this one's core to get on. */
static bool was_refused(struct counter *c, bool refused)
{
    c->counts_collisions = true;
    c->collisions += refused;
    if (refused) {
        serve_others(c);
        sched_yield();
    }
    return refused && !test_has_failed();
}

static struct event compare_and_swap_iteration(struct counter *c)
{
    int ticket;
    do
        ticket = compare_and_swap(c, c->counter, -1, -1); /* a read, as it never matches */
    while (was_refused(c, compare_and_swap(c, c->counter, ticket, ticket + 1) != ticket));
    return (struct event){ticket, .adds = true};
}

/* Not atomic, so tickets repeat unless the lock excludes. */
static struct event critical_section(struct counter *c)
{
    int ticket = -1;
    CHECK(MPI_Get, &ticket, 1, MPI_INT, 0, c->counter, 1, MPI_INT, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    int next = ticket + 1;
    CHECK(MPI_Put, &next, 1, MPI_INT, 0, c->counter, 1, MPI_INT, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){ticket, .adds = true};
}

static void check_held(int old, int holder)
{
    if (old != holder)
        test_fail(OUTCOME_WRONG_DATA, "the lock had %d when this rank released it, not %d", old,
                  holder);
}

static struct event swap_lock_iteration(struct counter *c)
{
    while (was_refused(c, swap(c, 1) != 0))
        continue;
    struct event event = critical_section(c);
    check_held(swap(c, 0), 1);
    return event;
}

static struct event compare_and_swap_lock_iteration(struct counter *c)
{
    while (was_refused(c, compare_and_swap(c, c->lock, 0, c->rank + 1) != 0))
        continue;
    struct event event = critical_section(c);
    check_held(compare_and_swap(c, c->lock, c->rank + 1, 0), c->rank + 1);
    return event;
}

static void contention(void)
{
    static const struct {
        const char *name;
        struct event (*iteration)(struct counter *c);
    } iterations[] = {
        {"fetch_and_op", fetch_and_op_iteration},
        {"get_accumulate", get_accumulate_iteration},
        {"accumulate", accumulate_iteration},
        {"racing", racing_iteration},
        {"no_op", no_op_iteration},
        {"compare_and_swap", compare_and_swap_iteration},
        {"swap_lock", swap_lock_iteration},
        {"get_accumulate_lock", swap_lock_iteration},
        {"compare_and_swap_lock", compare_and_swap_lock_iteration},
    };
    for (size_t i = 0; i < LENGTH(iterations); i++)
        if (chosen("turn", iterations[i].name))
            contend(iterations[i].iteration);
}

#define CONTENTION_TEST(clause, name, ...)                                                         \
    DECLARE(test, register_test, "rma/contention", clause, name, contention,                       \
            {HOST_AND_DEVICE, __VA_ARGS__, EACH_FLAVOR_LOCKED}, .seconds = CONTENTION_SECONDS + 1, \
            .runs_alone = true)

CONTENTION_TEST("RMA-1", "all_ranks",
                AXIS("turn", "fetch_and_op", "get_accumulate", "accumulate", "racing", "no_op",
                     "compare_and_swap", "swap_lock", "compare_and_swap_lock",
                     "get_accumulate_lock"),
                RANKS("2", "4"));
CONTENTION_TEST("RMA-1", "datatypes", AXIS("turn", "fetch_and_op", "racing"),
                AXIS("datatype", "int64", "double"));
CONTENTION_TEST("RMA-2", "one_op", AXIS("turn", "fetch_and_op", "racing", "swap_lock"),
                AXIS("hints", "same_op"));
CONTENTION_TEST("RMA-2", "one_op_or_no_op", AXIS("turn", "racing", "no_op"),
                AXIS("hints", "same_op_no_op"));
CONTENTION_TEST("RMA-12", "granularity", AXIS("turn", "racing"), AXIS("hints", "granularity"));
