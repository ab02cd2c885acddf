/* What communicators, windows and files report. */
#include "cases/kinds/transfer.h"
#include "gpu/gpu.h"

#include <string.h>

#define SESSIONS (FIRST_SESSION | SECOND_SESSION | LONE_FIRST_SESSION)

static void has_key(void)
{
    violated_unless(kinds_of(given.plain), "the info of %s has no " KINDS,
                    given.constructor->procedure);
}
TEST("kinds", "OBJ-1", has_key, {FROM(BOTH_MODELS | SESSION), OBJECTS(ANY_OBJECT)});

/* Other bytes for the same set are a reading (Q14), and a missing key is for OBJ-1. */
static void check_inherited(const struct object *object)
{
    const char *wanted = reference_kinds(given.origin);
    const char *kinds = kinds_of(object);
    const char *without_info = kinds_of(given.plain);
    skip_if(!kinds && !without_info, "%s gives no " KINDS, given.constructor->procedure);
    violated_unless(same_set(kinds, wanted), "%s reports %s; expected %s as on %s%s", object->name,
                    shown(kinds), shown(wanted), given.origin->name,
                    given.origin->type ? ERRATUM : "");
}

static void inherits(void)
{
    check_inherited(given.plain);
}
TEST("kinds", "OBJ-2", inherits, {FROM(WORLDS), OBJECTS(ANY_OBJECT)});
TEST("kinds", "OBJ-3", inherits, {FROM(SESSIONS | SESSION), OBJECTS(ANY_OBJECT)});

/* Only sessions and spawns take the key as a request. */
static void ignores_request(void)
{
    check_inherited(make(info_with(KINDS, "mpi:alloc_mem," UNKNOWN)));
}
TEST("kinds", "OBJ-2", ignores_request, {FROM(WORLDS), OBJECTS(TAKES_INFO)});
TEST("kinds", "OBJ-3", ignores_request, {FROM(FIRST_SESSION), OBJECTS(TAKES_INFO)});

static void ignores_later_request(void)
{
    const struct object *object = make(MPI_INFO_NULL);
    set_info(object, info_with(KINDS, "mpi:alloc_mem," UNKNOWN));
    check_inherited(object);
}
TEST("kinds", "OBJ-2", ignores_later_request, {FROM(WORLDS), OBJECTS(TYPICAL)});
TEST("kinds", "OBJ-3", ignores_later_request, {FROM(FIRST_SESSION), OBJECTS(TYPICAL)});

static void ignores_parents_assertion(void)
{
    check_inherited(make_from(given.constructor, asserting("system")->comm, MPI_INFO_NULL));
}
TEST("kinds", "OBJ-2", ignores_parents_assertion, {FROM(WORLDS), OBJECTS(ANY_OBJECT)});
TEST("kinds", "OBJ-3", ignores_parents_assertion, {FROM(FIRST_SESSION), OBJECTS(ANY_OBJECT)});

static void dup_of_asserting(void)
{
    const char *at_origin = kinds_of(given.origin);
    const struct object *parent = asserting("system");
    const char *at_parent = kinds_of(parent);
    const char *kinds =
        kinds_of(make_from(constructor_named("MPI_Comm_dup"), parent->comm, MPI_INFO_NULL));
    bool as_origin = same_set(kinds, at_origin);
    bool as_parent = same_set(kinds, at_parent);
    skip_if(!kinds && !at_origin, "%s has no " KINDS " to pass on", given.origin->name);
    test_observe(!kinds                   ? "not-inherited"
                 : as_origin && as_parent ? "same-as-parent-and-origin"
                 : as_origin              ? "from-the-world-or-session"
                 : as_parent              ? "from-the-parent"
                                          : "another-value",
                 "the kinds of a dup of a communicator that asserts system%s",
                 as_origin && as_parent
                     ? ", which narrows nothing, so this does not tell from which "
                       "of the two they come"
                     : "");
}
TEST("kinds", "Q1", dup_of_asserting, {FROM(BOTH_MODELS)}, .reading_if_failed = FAILS);

static void all_objects(void)
{
    const char *wanted = reference_kinds(given.origin);
    const char *reading = NULL;
    for (size_t i = 0; constructors[i].procedure; i++) {
        if (!(constructors[i].traits & TYPICAL))
            continue;
        const char *kinds = kinds_of(make_from(&constructors[i], given.comm, MPI_INFO_NULL));
        if (same_set(kinds, wanted) && (!reading || !same_bytes(kinds, wanted)))
            reading = same_bytes(kinds, wanted) ? "same-bytes" : "same-set-in-other-bytes";
    }
    skip_if(!reading, "no object has its origin's set of kinds");
    test_observe(reading, "a communicator, a window and a file, where they have the origin's set");
}
TEST("kinds", "Q14", all_objects, {FROM(BOTH_MODELS)}, .reading_if_failed = FAILS);

/* Page-locking is not held against a library: the memory is still the host's. */
static const char *type_of(const void *memory)
{
    const char *restrictor = gpu ? gpu->restrictor_of(memory) : "";
    return *restrictor ? restrictor : "host";
}

static void check_usual_memory(void *memory, const void *usual)
{
    const char *type = type_of(memory);
    violated_unless(strcmp(type, type_of(usual)) == 0 && strcmp(type, "device") != 0,
                    "the request gave %s memory; expected host memory as without it", type);
    if (!test_has_failed())
        check_numbers(numbers_in(memory, BOTH_RANKS), BOTH_RANKS, "the memory");
}

static void window_memory(void)
{
    MPI_Comm comm = given.launched
                        ? given.comm
                        : communicator_of(session_with(info_with(KINDS, GPU_DEVICE_KINDS)));
    check_usual_memory(
        make_from(given.constructor, comm, info_with(KINDS, GPU_DEVICE_KINDS))->memory,
        given.plain->memory);
}
TEST("kinds", "OBJ-4", window_memory, {FROM(WORLD | LAUNCHED_GPU), OBJECTS(ALLOCATES)});

static void allocated_memory(void)
{
    void *usual;
    void *memory;
    MPI_Info info = info_with(KINDS, GPU_DEVICE_KINDS);
    CHECK_PREREQUISITE(MPI_Alloc_mem, TRANSFER_FOOTPRINT, MPI_INFO_NULL, &usual);
    session_with(info);
    note_sent("MPI_Alloc_mem", info);
    CHECK_OR_END(MPI_Alloc_mem, TRANSFER_FOOTPRINT, info, &memory);
    check_usual_memory(memory, usual);
    CHECK_OR_END(MPI_Free_mem, memory);
    CHECK_OR_END(MPI_Free_mem, usual);
}
TEST("kinds", "OBJ-4", allocated_memory, {FROM(WORLD | LAUNCHED_GPU)});
