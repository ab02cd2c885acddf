/* The ways in which the cases of one procedure differ. A row has one value of each dimension. */
#pragma once

#include "cases/covering.h"
#include "cases/layout.h"
#include "family.h"
#include "harness/base/text.h"

enum dimension {
    DIM_COUNT,
    DIM_RANKS,
    DIM_ROOT,
    DIM_IN_PLACE,
    DIM_LOCATION,
    DIM_LAYOUT,
    DIM_POINTER,
    DIM_COMM,
    DIM_BLOCKS,
    DIM_TOPOLOGY,
    DIM_PEER,
    DIM_ARRIVAL,
    DIM_ROOM,
    DIM_IGNORED,
    DIM_FLAVOR,
    DIM_EPOCH,
    DIM_EXPOSED,
    DIM_HINTS,
    DIM_STRESS,
    TABLED_DIMENSIONS,
    /* These index the tables of other modules. */
    DIM_ELEMENT = TABLED_DIMENSIONS,
    DIM_OPERATION,
    DIM_ALLOCATOR,
    DIM_QUESTION, /* 0, USER_OP_QUESTION, or 1 plus the index of the array that is on the device */
};

#define USER_OP_QUESTION 100
#define MAX_RANKS 4

/* What a buffer is for. A location is the set of roles that get the memory under test. */
enum role {
    HOST_ONLY = 0,
    SEND = 1 << 0,
    RECV = 1 << 1,
    ORIGIN = 1 << 2,
    RESULT = 1 << 3,
    COMPARE = 1 << 4,
    TARGET = 1 << 5,
    OTHER_END = 1 << 6, /* a buffer of the partner procedure */
};
#define EVERY_ROLE 0x7f
#define RANK_0_ONLY 0x80

enum pointer { POINTER_ALIGNED, POINTER_BASE, POINTER_INTERIOR, POINTER_SLICES };
enum block_shape { BLOCKS_EQUAL, BLOCKS_UNEQUAL, BLOCKS_SOME_EMPTY, BLOCKS_GAPS, BLOCKS_REVERSED };
enum topology { TOPOLOGY_DIRECTED, TOPOLOGY_GRAPH, TOPOLOGY_RING, TOPOLOGY_LINE };
enum stress { STRESS_NONE, STRESS_ROUNDS, STRESS_IN_FLIGHT, STRESS_THREAD, STRESS_GPU_AFTER_MPI };

/* How the default profile covers a value on system and device memory. */
enum coverage {
    PAIRS,   /* with every value of every other dimension */
    TRIPLES, /* and with every two other TRIPLES values */
    ONCE,    /* costly, so in one case of each procedure */
    FULL,    /* once, in the full profile */
};

struct value {
    const char *name;
    long long number;
    enum coverage coverage;
    unsigned needs, unless; /* traits: all of the first, none of the second */
    bool masks;             /* see struct cover_value for these two */
    unsigned char since;
    const struct layout *send, *recv;
};

struct dimension_info {
    const char *name;        /* in results */
    const char *label;       /* in ids */
    struct value values[12]; /* the first that applies to a procedure is its default */
};

extern const struct dimension_info dimensions[TABLED_DIMENSIONS];

static inline const struct value *value_of(const struct row *row, enum dimension dimension)
{
    return &dimensions[dimension].values[row->at[dimension]];
}

static inline bool value_applies(const struct value *value, unsigned traits)
{
    return value->name && (traits & value->needs) == value->needs && !(traits & value->unless);
}

/* Whether the row's values make a legal MPI program together. Any may be COVER_UNSET. */
bool row_is_allowed(const struct row *row, unsigned traits);
