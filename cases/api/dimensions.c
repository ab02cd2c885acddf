/*
 * The dimensions and their values. To add a value, add a row at the end of its dimension, with an
 * `since` one above the highest in this file: the existing cases then keep their ids.
 */
#include "dimensions.h"

#include "rma/window.h"

/* clang-format off */
/* Predefined operations take no derived datatype, except in the one-sided calls. */
#define NO_DERIVED (REDUCES | ONE_ELEMENT | EXPOSES)
#define BOTH(layout) .unless = NO_DERIVED, .send = &(layout), .recv = &(layout)
#define EACH(first, second) .unless = NO_DERIVED | ONE_DATATYPE, .send = &(first), .recv = &(second)

const struct dimension_info dimensions[TABLED_DIMENSIONS] = {
    /* Primes; as ints, just past 512 B, 4 KiB, 32 KiB, 64 KiB, 1 MiB and 24 MiB. */
    [DIM_COUNT] = {"count", "n", {
        {"1", 1, TRIPLES},
        {"5", 5, .unless = ONE_ELEMENT},
        {"131", 131, .unless = ONE_ELEMENT},
        {"1031", 1031, .unless = ONE_ELEMENT},
        {"8209", 8209, .unless = ONE_ELEMENT},
        {"16411", 16411, TRIPLES, .unless = ONE_ELEMENT},
        {"0", 0, .unless = ONE_ELEMENT, .masks = true},
        {"262147", 262147, ONCE, .unless = ONE_ELEMENT},
        {"6291469", 6291469, FULL, .unless = ONE_ELEMENT},
        {"2147483659", 2147483659, FULL, .needs = HUGE | LARGE_COUNT},
    }},
    [DIM_RANKS] = {"ranks", "np", {
        {"2", 2, TRIPLES, .unless = LOCAL},
        {"1", 1, TRIPLES, .masks = true},
        {"3", 3, TRIPLES, .unless = LOCAL},
        {"4", 4, TRIPLES, .unless = LOCAL},
    }},
    [DIM_ROOT] = {"root", "root", {
        {"first", false, TRIPLES},
        {"last", true, TRIPLES, .needs = ROOTED},
    }},
    [DIM_IN_PLACE] = {"in_place", "in_place", {
        {"no", false, TRIPLES},
        {"yes", true, TRIPLES, .needs = IN_PLACE},
    }},
    /* Which buffers are of the kind under test. The others are system memory. */
    [DIM_LOCATION] = {"on", "on", {
        {"own", EVERY_ROLE & ~OTHER_END, TRIPLES, .needs = NOT_SYSTEM | PARTNER},
        {"all", EVERY_ROLE, TRIPLES},
        {"send", SEND, TRIPLES, .needs = NOT_SYSTEM | TWO_BUFFERS},
        {"recv", RECV, TRIPLES, .needs = NOT_SYSTEM | TWO_BUFFERS},
        {"origin", ORIGIN, TRIPLES, .needs = NOT_SYSTEM | WINDOW},
        {"result", RESULT, TRIPLES, .needs = NOT_SYSTEM | FETCHES},
        {"compare", COMPARE, TRIPLES, .needs = NOT_SYSTEM | COMPARES},
        {"window", TARGET, TRIPLES, .needs = NOT_SYSTEM | WINDOW},
        {"rank0", EVERY_ROLE | RANK_0_ONLY, TRIPLES, .needs = NOT_SYSTEM,
         .unless = LOCAL | PARTNER | WINDOW},
    }},
    /* The number says whether the buffer is MPI_BOTTOM. */
    [DIM_LAYOUT] = {"layout", "layout", {
        {"plain", false, .send = &plain_layout, .recv = &plain_layout},
        {"vector", false, BOTH(vector_layout)},
        {"indexed", false, BOTH(indexed_layout)},
        {"struct", false, BOTH(struct_layout)},
        {"offset", false, BOTH(offset_layout)},
        {"bottom", true, BOTH(contiguous_layout)},
        {"vector-to-contiguous", false, EACH(vector_layout, contiguous_layout)},
        {"offset-to-indexed", false, EACH(offset_layout, indexed_layout)},
    }},
    /* Where a buffer starts in its allocation. */
    [DIM_POINTER] = {"pointer", "pointer", {
        {"aligned", POINTER_ALIGNED},
        {"base", POINTER_BASE},
        {"interior", POINTER_INTERIOR},
        {"slices", POINTER_SLICES},
    }},
    [DIM_COMM] = {"comm", "comm", {
        {"intra", false},
        {"inter", true, .needs = INTER},
    }},
    [DIM_BLOCKS] = {"blocks", "blocks", {
        {"equal", BLOCKS_EQUAL},
        {"unequal", BLOCKS_UNEQUAL, .needs = COUNTS},
        {"some-empty", BLOCKS_SOME_EMPTY, .needs = COUNTS},
        {"gaps", BLOCKS_GAPS, .needs = DISPLACEMENTS},
        {"reversed", BLOCKS_REVERSED, .needs = DISPLACEMENTS},
    }},
    [DIM_TOPOLOGY] = {"topology", "topology", {
        {"directed", TOPOLOGY_DIRECTED},
        {"graph", TOPOLOGY_GRAPH, .needs = NEIGHBORS},
        {"ring", TOPOLOGY_RING, .needs = NEIGHBORS},
        {"line", TOPOLOGY_LINE, .needs = NEIGHBORS},
    }},
    [DIM_PEER] = {"peer", "peer", {
        {"rank", false},
        {"proc_null", true, .needs = ONE_PEER, .masks = true},
    }},
    /* Whether the message is made to wait for its receive. */
    [DIM_ARRIVAL] = {"arrival", "arrival", {
        {"any", false},
        {"early", true, .needs = ANY_ARRIVAL},
    }},
    /* Whether the receive is posted for more than is sent. */
    [DIM_ROOM] = {"room", "room", {
        {"exact", 0},
        {"spare", 3, .needs = RECEIVES},
    }},
    /* What is passed for a buffer that the procedure ignores on this rank. */
    [DIM_IGNORED] = {"ignored", "ignored", {
        {"null", false},
        {"buffer", true, .needs = IGNORES_BUFFERS},
    }},
    [DIM_FLAVOR] = {"window", "window", {
        {"create", FLAVOR_CREATE},
        {"dynamic", FLAVOR_DYNAMIC, .needs = WINDOW},
        {"allocate", FLAVOR_ALLOCATE, .needs = WINDOW},
        {"shared", FLAVOR_SHARED, .needs = WINDOW},
    }},
    [DIM_EPOCH] = {"epoch", "epoch", {
        {"fence", EPOCH_FENCE, .unless = PASSIVE},
        {"lock", EPOCH_LOCK, .needs = WINDOW},
        {"lock_all", EPOCH_LOCK_ALL, .needs = WINDOW},
        {"post-start", EPOCH_POST_START, .needs = WINDOW, .unless = PASSIVE},
    }},
    /* Whether rank 0 gives the window no memory. */
    [DIM_EXPOSED] = {"exposed", "exposed", {
        {"everywhere", false},
        {"not-rank0", true, .needs = WINDOW},
        {"not-rank0", true, .needs = EXPOSES},
    }},
    [DIM_HINTS] = {"hints", "hints", {
        {"none", false},
        {"given", true, .needs = WINDOW},
    }},
    [DIM_STRESS] = {"stress", "stress", {
        {"none", STRESS_NONE},
        {"rounds", STRESS_ROUNDS, ONCE},
        {"in-flight", STRESS_IN_FLIGHT, ONCE, .needs = OVERLAPS},
        {"thread", STRESS_THREAD, ONCE},
        {"gpu-after-mpi", STRESS_GPU_AFTER_MPI, ONCE, .needs = GPU_MEMORY},
    }},
};
/* clang-format on */

static bool is(const struct row *row, enum dimension dimension, long long number)
{
    return row->at[dimension] != COVER_UNSET && value_of(row, dimension)->number == number;
}

bool row_is_allowed(const struct row *row, unsigned traits)
{
    bool inter = is(row, DIM_COMM, true);
    bool in_place = is(row, DIM_IN_PLACE, true);
    bool early = is(row, DIM_ARRIVAL, true);
    bool on_rank_0 = is(row, DIM_LOCATION, EVERY_ROLE | RANK_0_ONLY);
    bool rank_0_is_bare = is(row, DIM_EXPOSED, true);
    if (is(row, DIM_RANKS, 1) &&
        (inter || early || on_rank_0 || rank_0_is_bare || is(row, DIM_ROOT, true)))
        return false;
    if (inter && (in_place || (traits & EQUAL_GROUPS && is(row, DIM_RANKS, 3))))
        return false;
    /* In place on one rank nothing moves, so other values would be covered in name only. */
    for (int dimension = DIM_LAYOUT;
         in_place && is(row, DIM_RANKS, 1) && dimension < TABLED_DIMENSIONS; dimension++)
        if (row->at[dimension] != COVER_UNSET && row->at[dimension] != 0)
            return false;
    if (early && is(row, DIM_PEER, true))
        return false;
    /* Without a root, no rank has a send buffer then. */
    if (in_place && is(row, DIM_LOCATION, SEND) && !(traits & ROOTED))
        return false;
    /* The library picks the memory of these windows. */
    bool places_target = traits & NOT_SYSTEM && row->at[DIM_LOCATION] != COVER_UNSET &&
                         value_of(row, DIM_LOCATION)->number & TARGET;
    return !(places_target &&
             (is(row, DIM_FLAVOR, FLAVOR_ALLOCATE) || is(row, DIM_FLAVOR, FLAVOR_SHARED)));
}
