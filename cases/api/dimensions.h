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
    DIM_BEFORE,
    DIM_VIEW,
    DIM_STRESS,
    DIM_GPUS,
    TABLED_DIMENSIONS,
    /* These index the tables of other modules. */
    DIM_ELEMENT = TABLED_DIMENSIONS,
    DIM_OPERATION,
    DIM_ALLOCATOR,
    DIMENSION_COUNT,
    /* No part of a variant. */
    DIM_QUESTION = DIMENSION_COUNT, /* 0, USER_OP_QUESTION, or 1 plus the index of the array that is
                                       on the device */
};

#define USER_OP_QUESTION 100
#define MAX_RANKS 32
/* As the number of a count or of ranks: the row has the real one. */
#define ANY_NUMBER (-1)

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

enum pointer { POINTER_ALIGNED, POINTER_BASE, POINTER_INTERIOR, POINTER_SLICES, POINTER_UNALIGNED };
enum address { ADDRESS_IN_BUFFER, ADDRESS_IN_DATATYPE, ADDRESS_IN_DISPLACEMENTS };
enum peer { PEER_RANK, PEER_NULL, PEER_HALO, PEER_ANY };
enum ignored { IGNORED_NULL, IGNORED_BUFFER, IGNORED_SHORT, IGNORED_WILD };
enum block_shape { BLOCKS_EQUAL, BLOCKS_UNEQUAL, BLOCKS_SOME_EMPTY, BLOCKS_GAPS, BLOCKS_REVERSED };
enum topology { TOPOLOGY_DIRECTED, TOPOLOGY_GRAPH, TOPOLOGY_RING, TOPOLOGY_LINE };
enum stress {
    STRESS_NONE,
    STRESS_ROUNDS,
    STRESS_IN_FLIGHT,
    STRESS_THREAD,
    STRESS_GPU_AFTER_MPI,
    STRESS_HUNDREDS,
    STRESS_BARE_THREAD,
    STRESS_RUNTIME_FIRST
};

/* How the combinations cover a value, on system and device memory. */
enum coverage {
    PAIRS,   /* with every value of every other dimension */
    TRIPLES, /* and with every two other TRIPLES values */
    ALONE,   /* not at all, as it is costly */
    FULL,    /* not at all, and only the full profile has it */
};

/* The sizes at which a feature's value is tried alone. */
enum sizes { SMALL_AND_LARGE, SMALLER, LARGER, ALSO_LARGE_ON_FOUR };

struct value {
    const char *name;
    long long number;
    enum coverage coverage;
    enum sizes sizes;
    trait_set needs, unless; /* all of the first, none of the second */
    bool masks;              /* see struct cover_value for these two */
    unsigned char since;
    const struct layout *send, *recv;
};

struct dimension_info {
    const char *name;        /* in results */
    const char *label;       /* in ids */
    struct value values[14]; /* the first that applies to a procedure is its default */
};

extern const struct dimension_info dimensions[DIMENSION_COUNT];

/* For any dimension. NULL past its last value. */
const char *value_name(enum dimension dimension, size_t index);

static inline const struct value *value_of(const struct row *row, enum dimension dimension)
{
    return &dimensions[dimension].values[row->at[dimension]];
}

static inline bool value_applies(const struct value *value, trait_set traits)
{
    return value->name && (traits & value->needs) == value->needs && !(traits & value->unless);
}
