/* One-sided calls. Each checks the target's window and, separately, what it fetched. */
#include "cases/api/target.h"

static void put(struct call *c)
{
    struct target t = target_of(c);
    struct operand *origin = origin_data(c);
    expects_replaced(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_Put, origin->address, c->count, origin->type, t.rank, t.displacement, c->count,
             t.type, t.window);
    else
        CALL(c, MPI_Rput, origin->address, c->count, origin->type, t.rank, t.displacement, c->count,
             t.type, t.window, c->request);
}

static void get(struct call *c)
{
    struct target t = target_of(c);
    struct operand *origin = fetched_data(c, ORIGIN, "origin_addr");
    if (c->form == BLOCKING)
        CALL(c, MPI_Get, origin->address, c->count, origin->type, t.rank, t.displacement, c->count,
             t.type, t.window);
    else
        CALL(c, MPI_Rget, origin->address, c->count, origin->type, t.rank, t.displacement, c->count,
             t.type, t.window, c->request);
}

static void accumulate(struct call *c)
{
    struct target t = target_of(c);
    struct operand *origin = origin_data(c);
    expects_combined(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_Accumulate, origin->address, c->count, origin->type, t.rank, t.displacement,
             c->count, t.type, c->op, t.window);
    else
        CALL(c, MPI_Raccumulate, origin->address, c->count, origin->type, t.rank, t.displacement,
             c->count, t.type, c->op, t.window, c->request);
}

/* MPI_NO_OP ignores the origin's arguments. */
static struct operand origin_unless_no_op(struct call *c)
{
    return c->op == MPI_NO_OP ? (struct operand){.type = MPI_DATATYPE_NULL} : *origin_data(c);
}

static void get_accumulate(struct call *c)
{
    struct target t = target_of(c);
    struct operand origin = origin_unless_no_op(c);
    struct operand *result = fetched_data(c, RESULT, "result_addr");
    expects_combined(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_Get_accumulate, origin.address, origin.count, origin.type, result->address,
             c->count, result->type, t.rank, t.displacement, c->count, t.type, c->op, t.window);
    else
        CALL(c, MPI_Rget_accumulate, origin.address, origin.count, origin.type, result->address,
             c->count, result->type, t.rank, t.displacement, c->count, t.type, c->op, t.window,
             c->request);
}

static void fetch_and_op(struct call *c)
{
    struct target t = target_of(c);
    struct operand origin = origin_unless_no_op(c);
    struct operand *result = fetched_data(c, RESULT, "result_addr");
    expects_combined(c);
    CALL_AS_IS(c, MPI_Fetch_and_op, origin.address, result->address, t.type, t.rank, t.displacement,
               c->op, t.window);
}

/* Even ranks compare with what the target holds, so they swap. Odd ranks compare with their own
 * new value, so the target keeps its old one, even if the two happen to be equal. */
static void compare_and_swap(struct call *c)
{
    struct target t = target_of(c);
    struct operand *origin = origin_data(c);
    struct operand *compare = input(c, COMPARE, "compare_addr", 1);
    struct operand *result = fetched_data(c, RESULT, "result_addr");
    bool hits = c->rank % 2 == 0 && c->to != MPI_PROC_NULL;
    holds(compare, 0, 1, streams(c, hits ? window_of(c->to) : origin_of(c->rank), 0));
    if (c->from % 2 == 0)
        expects_replaced(c);
    CALL_AS_IS(c, MPI_Compare_and_swap, origin->address, compare->address, result->address, t.type,
               t.rank, t.displacement, t.window);
}

/* Memory is only of use in a window if data gets there. */
static void put_from_host(struct call *c)
{
    struct target t = target_of(c);
    struct operand *origin = origin_data(c);
    expects_replaced(c);
    CALL_PARTNER(c, MPI_Put, origin->address, (int)c->count, origin->type, t.rank, t.displacement,
                 (int)c->count, t.type, t.window);
}

#define ACCESS (WINDOW | ONE_PEER | OVERLAPS)
#define ATOMIC (ACCESS | FETCHES | ONE_ELEMENT | NO_LARGE_COUNT)

FAMILY({"MPI_Put"}, put, .traits = ACCESS, .fixture = &epoch_fixture);
FAMILY({[NONBLOCKING] = "MPI_Rput"}, put, .traits = ACCESS | PASSIVE, .fixture = &epoch_fixture);
FAMILY({"MPI_Get"}, get, .traits = ACCESS, .fixture = &epoch_fixture);
FAMILY({[NONBLOCKING] = "MPI_Rget"}, get, .traits = ACCESS | PASSIVE, .fixture = &epoch_fixture);
FAMILY({"MPI_Accumulate"}, accumulate, .traits = ACCESS | ACCUMULATES, .fixture = &epoch_fixture);
FAMILY({[NONBLOCKING] = "MPI_Raccumulate"}, accumulate, .traits = ACCESS | ACCUMULATES | PASSIVE,
       .fixture = &epoch_fixture);
FAMILY({"MPI_Get_accumulate"}, get_accumulate, .traits = ACCESS | ACCUMULATES | FETCHES,
       .fixture = &epoch_fixture);
FAMILY({[NONBLOCKING] = "MPI_Rget_accumulate"}, get_accumulate,
       .traits = ACCESS | ACCUMULATES | FETCHES | PASSIVE, .fixture = &epoch_fixture);
FAMILY({"MPI_Fetch_and_op"}, fetch_and_op, .traits = ATOMIC | ACCUMULATES,
       .fixture = &epoch_fixture);
FAMILY({"MPI_Compare_and_swap"}, compare_and_swap, .traits = ATOMIC | COMPARES,
       .fixture = &epoch_fixture);
FAMILY({"MPI_Win_create"}, put_from_host, .traits = EXPOSES, .fixture = &create_fixture);
FAMILY({"MPI_Win_attach"}, put_from_host, .traits = EXPOSES | NO_LARGE_COUNT,
       .fixture = &attach_fixture);
FAMILY({"MPI_Win_detach"}, put_from_host, .traits = EXPOSES | NO_LARGE_COUNT,
       .fixture = &detach_fixture);
