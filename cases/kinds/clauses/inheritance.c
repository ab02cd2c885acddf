/* What communicators, windows and files report. */
#include "cases/kinds/suite.h"
#include "cases/kinds/transfer.h"
#include "gpu/gpu.h"

#include <string.h>

#define SESSIONS (FIRST_SESSION | SECOND_SESSION | LONE_FIRST_SESSION)

static void has_key(const struct probe *p)
{
    expect(kinds_of(p->plain), "the info of %s has no " KINDS, p->constructor->procedure);
}
RULE("OBJ-1", has_key, BOTH_MODELS | SESSION, ANY_OBJECT);

/* Other bytes for the same set are a reading (Q14), and a missing key is for OBJ-1. */
static void expect_inherited(const struct probe *p, const struct object *object)
{
    const char *wanted = reference_kinds(p->origin);
    const char *kinds = kinds_of(object);
    const char *without_info = kinds_of(p->plain);
    skip_if(!kinds && !without_info, "%s gives no " KINDS, p->constructor->procedure);
    expect(same_set(kinds, wanted), "%s reports %s; expected %s as on %s%s", object->name,
           shown(kinds), shown(wanted), p->origin->name, p->origin->type ? ERRATUM : "");
}

static void inherits(const struct probe *p)
{
    expect_inherited(p, p->plain);
}
RULE("OBJ-2", inherits, WORLDS, ANY_OBJECT);
RULE("OBJ-3", inherits, SESSIONS | SESSION, ANY_OBJECT);

/* Only sessions and spawns take the key as a request. */
static void ignores_request(const struct probe *p)
{
    expect_inherited(p, make(p, info_with(KINDS, "mpi:alloc_mem," UNKNOWN)));
}
RULE("OBJ-2", ignores_request, WORLDS, TAKES_INFO);
RULE("OBJ-3", ignores_request, FIRST_SESSION, TAKES_INFO);

static void ignores_later_request(const struct probe *p)
{
    const struct object *object = make(p, MPI_INFO_NULL);
    set_info(object, info_with(KINDS, "mpi:alloc_mem," UNKNOWN));
    expect_inherited(p, object);
}
RULE("OBJ-2", ignores_later_request, WORLDS, TYPICAL);
RULE("OBJ-3", ignores_later_request, FIRST_SESSION, TYPICAL);

static void ignores_parents_assertion(const struct probe *p)
{
    expect_inherited(p, make_from(p->constructor, asserting(p, "system")->comm, MPI_INFO_NULL));
}
RULE("OBJ-2", ignores_parents_assertion, WORLDS, ANY_OBJECT);
RULE("OBJ-3", ignores_parents_assertion, FIRST_SESSION, ANY_OBJECT);

static void dup_of_asserting(const struct probe *p)
{
    const char *at_origin = kinds_of(p->origin);
    const struct object *parent = asserting(p, "system");
    const char *at_parent = kinds_of(parent);
    const char *kinds =
        kinds_of(make_from(constructor_named("MPI_Comm_dup"), parent->comm, MPI_INFO_NULL));
    bool as_origin = same_set(kinds, at_origin);
    bool as_parent = same_set(kinds, at_parent);
    skip_if(!kinds && !at_origin, "%s has no " KINDS " to pass on", p->origin->name);
    trial_observe(!kinds                   ? "not-inherited"
                  : as_origin && as_parent ? "inherited-and-never-narrowed"
                  : as_origin              ? "from-the-world-or-session"
                  : as_parent              ? "from-the-parent"
                                           : "another-value",
                  "the kinds of a dup of a communicator that asserts system");
}
READING("Q1", dup_of_asserting, BOTH_MODELS);

static void all_objects(const struct probe *p)
{
    const char *wanted = reference_kinds(p->origin);
    const char *reading = NULL;
    for (size_t i = 0; i < constructor_count; i++) {
        if (!(constructors[i].traits & TYPICAL))
            continue;
        const char *kinds = kinds_of(make_from(&constructors[i], p->comm, MPI_INFO_NULL));
        if (same_set(kinds, wanted) && (!reading || !same_bytes(kinds, wanted)))
            reading = same_bytes(kinds, wanted) ? "same-bytes" : "same-set-in-other-bytes";
    }
    skip_if(!reading, "no object has its origin's set of kinds");
    trial_observe(reading, "a communicator, a window and a file, where they have the origin's set");
}
READING("Q14", all_objects, BOTH_MODELS);

/* Page-locking is not held against a library: the memory is still the host's. */
static const char *type_of(const void *memory)
{
    const char *restrictor = gpu ? gpu->restrictor_of(memory) : "";
    return *restrictor ? restrictor : "host";
}

static void expect_usual_memory(void *memory, const void *usual)
{
    const char *type = type_of(memory);
    expect(strcmp(type, type_of(usual)) == 0 && strcmp(type, "device") != 0,
           "the request gave %s memory; expected host memory as without it", type);
    if (!trial_has_failed())
        expect_numbers(numbers_in(memory, BOTH_RANKS), BOTH_RANKS, "the memory");
}

#define DEVICES "cuda:device,rocm:device"

static void window_memory(const struct probe *p)
{
    MPI_Comm comm =
        p->launched ? p->comm : communicator_of(session_with(info_with(KINDS, DEVICES)));
    expect_usual_memory(make_from(p->constructor, comm, info_with(KINDS, DEVICES))->memory,
                        p->plain->memory);
}
RULE("OBJ-4", window_memory, WORLD | LAUNCHED_GPU, ALLOCATES);

static void allocated_memory(const struct probe *p)
{
    (void)p;
    void *usual;
    void *memory;
    MPI_Info info = info_with(KINDS, DEVICES);
    NEED(MPI_Alloc_mem, TRANSFER_FOOTPRINT, MPI_INFO_NULL, &usual);
    session_with(info);
    note_sent("MPI_Alloc_mem", info);
    SAFE(MPI_Alloc_mem, TRANSFER_FOOTPRINT, info, &memory);
    expect_usual_memory(memory, usual);
    SAFE(MPI_Free_mem, memory);
    SAFE(MPI_Free_mem, usual);
}
RULE("OBJ-4", allocated_memory, WORLD | LAUNCHED_GPU);
