/* What a rank does in one turn of a contest (contest.h). All races are between equal operations. */
#include "contest.h"

#include <sched.h>

static int64_t fetch_and_add(struct contest *c, const union number *term)
{
    union number old = {.as_int64 = -1};
    CHECK(MPI_Fetch_and_op, term, &old, c->type, 0, c->counter, MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return value_of_number(c, old);
}

static void add_blindly(struct contest *c, int times)
{
    for (int i = 0; i < times; i++)
        CHECK(MPI_Accumulate, &c->one, 1, c->type, 0, c->counter, 1, c->type, MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
}

static struct event fetch_and_op_turn(struct contest *c)
{
    return (struct event){fetch_and_add(c, &c->one), .adds = true};
}

static struct event get_accumulate_turn(struct contest *c)
{
    union number old = {.as_int64 = -1};
    CHECK(MPI_Get_accumulate, &c->one, 1, c->type, &old, 1, c->type, 0, c->counter, 1, c->type,
          MPI_SUM, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){value_of_number(c, old), .adds = true};
}

/* Adding 0 only shows the overlap; the total is what counts. */
static struct event accumulate_turn(struct contest *c)
{
    add_blindly(c, 4);
    return (struct event){fetch_and_add(c, &c->zero), .added_before = 4};
}

/* The two calls often take different paths, such as a message and a hardware atomic. */
static struct event racing_turn(struct contest *c)
{
    return c->rank % 2 ? accumulate_turn(c) : fetch_and_op_turn(c);
}

static struct event no_op_turn(struct contest *c)
{
    union number now = {.as_int64 = -1};
    add_blindly(c, 1);
    CHECK(MPI_Fetch_and_op, NULL, &now, c->type, 0, c->counter, MPI_NO_OP, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){value_of_number(c, now), .added_before = 1};
}

static int compare_and_swap(struct contest *c, MPI_Aint place, int expected, int value)
{
    int old = -1;
    CHECK(MPI_Compare_and_swap, &value, &expected, &old, MPI_INT, 0, place, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return old;
}

static int swap(struct contest *c, int value)
{
    int old = -1;
    CHECK(MPI_Fetch_and_op, &value, &old, MPI_INT, 0, c->lock, MPI_REPLACE, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return old;
}

/* Whether to try again. The other rank may need this one's core to get on. */
static bool was_refused(struct contest *c, bool refused)
{
    c->counts_collisions = true;
    c->collisions += refused;
    if (refused) {
        serve_others(c);
        sched_yield();
    }
    return refused && !trial_has_failed();
}

static struct event compare_and_swap_turn(struct contest *c)
{
    int ticket;
    do
        ticket = compare_and_swap(c, c->counter, -1, -1); /* a read, as it never matches */
    while (was_refused(c, compare_and_swap(c, c->counter, ticket, ticket + 1) != ticket));
    return (struct event){ticket, .adds = true};
}

/* Not atomic, so tickets repeat unless the lock excludes. */
static struct event critical_section(struct contest *c)
{
    int ticket = -1;
    CHECK(MPI_Get, &ticket, 1, MPI_INT, 0, c->counter, 1, MPI_INT, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    int next = ticket + 1;
    CHECK(MPI_Put, &next, 1, MPI_INT, 0, c->counter, 1, MPI_INT, c->win);
    CHECK(MPI_Win_flush, 0, c->win);
    return (struct event){ticket, .adds = true};
}

static void expect_held(int old, int holder)
{
    if (old != holder)
        trial_fail(OUTCOME_WRONG_DATA, "the lock had %d when this rank released it, not %d", old,
                   holder);
}

static struct event swap_lock_turn(struct contest *c)
{
    while (was_refused(c, swap(c, 1) != 0))
        continue;
    struct event event = critical_section(c);
    expect_held(swap(c, 0), 1);
    return event;
}

static struct event compare_and_swap_lock_turn(struct contest *c)
{
    while (was_refused(c, compare_and_swap(c, c->lock, 0, c->rank + 1) != 0))
        continue;
    struct event event = critical_section(c);
    expect_held(compare_and_swap(c, c->lock, c->rank + 1, 0), c->rank + 1);
    return event;
}

static void contest(const struct trial *trial)
{
    static const struct {
        const char *name;
        struct event (*turn)(struct contest *c);
    } turns[] = {
        {"fetch_and_op", fetch_and_op_turn},
        {"get_accumulate", get_accumulate_turn},
        {"accumulate", accumulate_turn},
        {"racing", racing_turn},
        {"no_op", no_op_turn},
        {"compare_and_swap", compare_and_swap_turn},
        {"swap_lock", swap_lock_turn},
        {"compare_and_swap_lock", compare_and_swap_lock_turn},
    };
    for (size_t i = 0; i < LENGTH(turns); i++)
        if (chosen("turn", turns[i].name))
            contend(trial, turns[i].turn);
}

#define CONTEST(clause, name, ...)                                                                 \
    DECLARE(study, register_study, "contention", clause, name, contest,                            \
            {__VA_ARGS__, EACH_FLAVOR}, .locks = true)

CONTEST("RMA-1", "all_ranks",
        AXIS("turn", "fetch_and_op", "get_accumulate", "accumulate", "racing", "no_op",
             "compare_and_swap", "swap_lock", "compare_and_swap_lock"),
        AXIS("np", "2", "4"));
CONTEST("RMA-1", "datatypes", AXIS("turn", "fetch_and_op", "racing"),
        AXIS("datatype", "int64", "double"));
CONTEST("RMA-2", "one_op", AXIS("turn", "fetch_and_op", "racing", "swap_lock"),
        AXIS("hints", "same_op"));
CONTEST("RMA-2", "one_op_or_no_op", AXIS("turn", "racing", "no_op"),
        AXIS("hints", "same_op_no_op"));
CONTEST("RMA-12", "granularity", AXIS("turn", "racing"), AXIS("hints", "granularity"));
