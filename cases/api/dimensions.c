/*
 * The dimensions and their values. To add a value, add a row at the end of its dimension, with a
 * `since` one above the highest in this file, which keeps the existing combinations as they are.
 * Unless it is everyday use, name it in spec/features.tsv.
 */
#include "dimensions.h"

#include "harness/worker/test.h"
#include "kinds/allocator.h"
#include "rma/window.h"

/* clang-format off */
#define NO_DERIVED (ONE_ELEMENT | EXPOSES)
#define BOTH(layout) .unless = NO_DERIVED, .send = &(layout), .recv = &(layout)
#define EACH(first, second) \
    .unless = NO_DERIVED | ONE_DATATYPE | REDUCES, .send = &(first), .recv = &(second)

const struct dimension_info dimensions[DIMENSION_COUNT] = {
    /* Primes; as ints, just past 512 B, 4 KiB, 32 KiB, 64 KiB and 24 MiB. */
    [DIM_COUNT] = {"count", "n", {
        {"1", 1, TRIPLES},
        {"5", 5, .unless = ONE_ELEMENT},
        {"131", 131, .unless = ONE_ELEMENT},
        {"1031", 1031, .unless = ONE_ELEMENT},
        {"8209", 8209, .unless = ONE_ELEMENT},
        {"16411", 16411, TRIPLES, .unless = ONE_ELEMENT},
        {"0", 0, .unless = ONE_ELEMENT, .masks = true},
        {"6291469", 6291469, FULL, .unless = ONE_ELEMENT},
        {"2147483659", 2147483659, FULL, .needs = HUGE | LARGE_COUNT},
        {"", ANY_NUMBER, ALONE},
    }},
    [DIM_RANKS] = {"ranks", "np", {
        {"2", 2, TRIPLES, .unless = LOCAL},
        {"1", 1, TRIPLES, .masks = true},
        {"3", 3, TRIPLES, .unless = LOCAL},
        {"4", 4, TRIPLES, .unless = LOCAL},
        {"", ANY_NUMBER, ALONE},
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
    /* The number is an enum address. */
    [DIM_LAYOUT] = {"layout", "layout", {
        {"plain", .send = &plain_layout, .recv = &plain_layout},
        {"vector", BOTH(vector_layout)},
        {"indexed", BOTH(indexed_layout)},
        {"struct", BOTH(struct_layout)},
        {"offset", BOTH(offset_layout)},
        {"bottom", ADDRESS_IN_DATATYPE, .unless = NO_DERIVED | REDUCES,
         .send = &contiguous_layout, .recv = &contiguous_layout},
        {"vector-to-contiguous", EACH(vector_layout, contiguous_layout)},
        {"offset-to-indexed", EACH(offset_layout, indexed_layout)},
        {"subarray", BOTH(subarray_layout), .since = 1},
        {"resized", BOTH(resized_layout), .since = 1},
        {"bottom-displacements", ADDRESS_IN_DISPLACEMENTS, .needs = TAKES_ADDRESSES, .since = 1,
         .send = &plain_layout, .recv = &plain_layout},
    }},
    /* Where a buffer starts in its allocation. */
    [DIM_POINTER] = {"pointer", "pointer", {
        {"aligned", POINTER_ALIGNED},
        {"base", POINTER_BASE},
        {"interior", POINTER_INTERIOR},
        {"slices", POINTER_SLICES},
        {"unaligned", POINTER_UNALIGNED, ALONE},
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
        {"rank", PEER_RANK},
        {"proc_null", PEER_NULL, .needs = ONE_PEER, .masks = true},
        {"halo", PEER_HALO, .needs = POINT_TO_POINT, .since = 1},
        {"any", PEER_ANY, .needs = RECEIVES, .since = 1},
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
        {"null", IGNORED_NULL},
        {"buffer", IGNORED_BUFFER, .needs = IGNORES_BUFFERS},
        {"short", IGNORED_SHORT, .needs = IGNORES_BUFFERS, .since = 1},
        {"wild", IGNORED_WILD, .needs = IGNORES_BUFFERS, .since = 1},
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
        {"flush", EPOCH_FLUSH, .needs = WINDOW, .since = 1},
        {"flush_local", EPOCH_FLUSH_LOCAL, .needs = WINDOW, .since = 1},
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
    [DIM_BEFORE] = {"before", "before", {
        {"nothing", false},
        {"cancelled-receive", true, .needs = RECEIVES, .since = 1},
    }},
    /* Whether each rank sees only every so many blocks of the file. */
    [DIM_VIEW] = {"view", "view", {
        {"none", false},
        {"interleaved", true, PAIRS, ALSO_LARGE_ON_FOUR, FILE_IO, SHARED_POINTER, .since = 1},
    }},
    [DIM_STRESS] = {"stress", "stress", {
        {"none", STRESS_NONE},
        {"rounds", STRESS_ROUNDS, ALONE},
        {"in-flight", STRESS_IN_FLIGHT, ALONE, .needs = OVERLAPS},
        {"thread", STRESS_THREAD, ALONE},
        {"gpu-after-mpi", STRESS_GPU_AFTER_MPI, ALONE, .needs = GPU_MEMORY},
        {"hundreds", STRESS_HUNDREDS, ALONE, SMALLER, .needs = OVERLAPS},
        {"bare-thread", STRESS_BARE_THREAD, ALONE, .needs = GPU_MEMORY},
        /* Large enough for any library to keep a mapping of the buffer. */
        {"rounds-runtime-first", STRESS_RUNTIME_FIRST, ALONE, LARGER, .needs = DEVICE_MEMORY},
    }},
    /* GPUs differ where a library moves data between them directly, so in large messages. */
    [DIM_GPUS] = {"gpus", "gpus", {
        {"as-given", GPUS_AS_GIVEN},
        {"one-each", GPU_FOR_EACH, ALONE, LARGER, .needs = DEVICE_MEMORY, .unless = LOCAL},
        {"one-visible", GPU_ONE_VISIBLE, ALONE, LARGER, .needs = DEVICE_MEMORY, .unless = LOCAL},
        {"not-current", GPU_NOT_CURRENT, ALONE, LARGER, .needs = DEVICE_MEMORY},
    }},
    [DIM_ELEMENT] = {"datatype", "datatype"},
    [DIM_OPERATION] = {"op", "op"},
    [DIM_ALLOCATOR] = {"allocator", "allocator"},
};
/* clang-format on */

const char *value_name(enum dimension dimension, size_t index)
{
    switch (dimension) {
    case DIM_ELEMENT: return index < element_count ? elements[index].name : NULL;
    case DIM_OPERATION: return index < OP_COUNT ? operations[index].name : NULL;
    case DIM_ALLOCATOR: return index < allocator_count ? allocators[index].name : NULL;
    default: return dimensions[dimension].values[index].name;
    }
}
