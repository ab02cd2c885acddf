#include "blocks.h"

#include "operands.h"

#define GAP 2

MPI_Count share(const struct call *c, int sender, int receiver)
{
    /* In place, what two ranks exchange must be of one size. */
    int pair = c->in_place ? sender + receiver : sender + 2 * receiver;
    switch (setting(c, DIM_BLOCKS)) {
    case BLOCKS_UNEQUAL: return c->count ? c->count + pair % 3 * (c->count / 4 + 1) : 0;
    case BLOCKS_SOME_EMPTY: return pair % 3 == 1 ? 0 : c->count;
    default: return c->count;
    }
}

void arrange(const struct call *c, struct blocks *blocks)
{
    long long shape = setting(c, DIM_BLOCKS);
    blocks->total = 0;
    for (int i = 0; i < blocks->peers; i++) {
        int peer = shape == BLOCKS_REVERSED ? blocks->peers - 1 - i : i;
        blocks->at[peer] = blocks->total + (shape == BLOCKS_GAPS ? GAP : 0);
        blocks->total = blocks->at[peer] + blocks->count[peer];
    }
}

enum integer_type { AS_INT, AS_AINT, AS_COUNT };

static const void *integers(struct call *c, const char *name, const MPI_Count *values,
                            MPI_Aint scale, MPI_Aint origin, enum integer_type type)
{
    union {
        int ints[MAX_RANKS];
        MPI_Aint aints[MAX_RANKS];
        MPI_Count counts[MAX_RANKS];
    } *array = test_allocate(sizeof *array);
    for (int i = 0; i < MAX_RANKS; i++) {
        if (type == AS_INT)
            array->ints[i] = (int)(values[i] * scale);
        else if (type == AS_AINT)
            array->aints[i] = origin + (MPI_Aint)(values[i] * scale);
        else
            array->counts[i] = values[i] * scale;
    }
    return place_array(c, name, array, sizeof *array);
}

const void *counts(struct call *c, const char *name, const struct blocks *blocks)
{
    return integers(c, name, blocks->count, 1, 0,
                    c->procedure->traits & LARGE_COUNT ? AS_COUNT : AS_INT);
}

const void *displs(struct call *c, const char *name, const struct blocks *blocks)
{
    return integers(c, name, blocks->at, 1, 0,
                    c->procedure->traits & LARGE_COUNT ? AS_AINT : AS_INT);
}

static const void *byte_displs(struct call *c, const char *name, const struct blocks *blocks)
{
    MPI_Aint origin = 0;
    if (setting(c, DIM_LAYOUT) == ADDRESS_IN_DISPLACEMENTS && blocks->operand->buffer.data)
        CHECK_PREREQUISITE(MPI_Get_address, blocks->operand->buffer.data, &origin);
    return integers(c, name, blocks->at, blocks->operand->extent, origin,
                    c->procedure->traits & TAKES_ADDRESSES ? AS_AINT : AS_INT);
}

static const void *types(struct call *c, const char *name, const struct blocks *blocks)
{
    MPI_Datatype *array = test_allocate(MAX_RANKS * sizeof(MPI_Datatype));
    for (int i = 0; i < MAX_RANKS; i++)
        array[i] = blocks->operand->type;
    return place_array(c, name, array, MAX_RANKS * sizeof(MPI_Datatype));
}

struct arrays v_arrays(struct call *c, const struct sides *sides)
{
    return (struct arrays){
        .sendcounts = counts(c, "sendcounts", &sides->send),
        .sdispls = displs(c, "sdispls", &sides->send),
        .recvcounts = counts(c, "recvcounts", &sides->recv),
        .rdispls = displs(c, "rdispls", &sides->recv),
    };
}

struct arrays w_arrays(struct call *c, const struct sides *sides)
{
    return (struct arrays){
        .sendcounts = counts(c, "sendcounts", &sides->send),
        .sdispls = byte_displs(c, "sdispls", &sides->send),
        .sendtypes = types(c, "sendtypes", &sides->send),
        .recvcounts = counts(c, "recvcounts", &sides->recv),
        .rdispls = byte_displs(c, "rdispls", &sides->recv),
        .recvtypes = types(c, "recvtypes", &sides->recv),
    };
}
