/* What a library reports when nothing was requested, and that the World Model's value stays. */
#include "cases/kinds/keys.h"

static void has_defaults(void)
{
    const char *kinds = kinds_of(given.origin);
    violated_unless(lists(kinds, "mpi,system"),
                    "%s reports %s; expected at least \"mpi,system\"" ERRATUM, given.origin->name,
                    shown(kinds));
}
TEST("kinds", "DEF-1", has_defaults, {FROM(WORLD | SESSION | LONE_SESSION)});

static void self_has_defaults(void)
{
    given.origin = predefined(MPI_COMM_SELF);
    has_defaults();
}
TEST("kinds", "DEF-1", self_has_defaults, {FROM(WORLD)});

static void two_sessions(void)
{
    bool same = same_set(reference_kinds(given.origin), granted(NULL));
    test_observe(same ? "same-default" : "defaults-differ", "two sessions with no request");
}
TEST("kinds", "DEF-2", two_sessions, {FROM(SESSION)}, .reading_if_failed = FAILS);

static void no_default_assertion(void)
{
    const char *asserted = assertion_of(given.plain);
    violated_unless(!asserted, "%s has " ASSERT " %s; expected no such key", given.plain->name,
                    shown(asserted));
}
TEST("kinds", "DEF-3", no_default_assertion, {FROM(LAUNCHED_WORLD | SESSION), OBJECTS(ANY_OBJECT)},
     .optional = true);

static void world_and_self_agree(void)
{
    const char *world = kinds_of(given.origin);
    const char *self = kinds_of(predefined(MPI_COMM_SELF));
    violated_unless(
        world && same_set(world, self),
        "MPI_COMM_WORLD reports %s and MPI_COMM_SELF %s; expected one value on both" ERRATUM,
        shown(world), shown(self));
}
TEST("kinds", "WLD-1", world_and_self_agree, {FROM(WORLDS)});

static void check_unchanged_by(MPI_Info info, const struct object *comm)
{
    const char *before = reference_kinds(comm);
    note_sent("MPI_Comm_set_info", info);
    MPI_Comm_set_info(comm->comm, info); /* the standard does not say whether this is an error */
    const char *after = kinds_of(comm);
    if (assertion_of(comm) || !same_set(before, after))
        test_leave_job();
    violated_unless(same_set(before, after), "%s went from %s to %s; expected no change" ERRATUM,
                    comm->name, shown(before), shown(after));
}

static void set_kinds(void)
{
    MPI_Info info = info_with(NULL, NULL);
    skip_if(MPI_Info_set(info, KINDS, given.value) != MPI_SUCCESS,
            "MPI_Info_set refuses the value");
    check_unchanged_by(info, given.origin);
    check_unchanged_by(info, predefined(MPI_COMM_SELF));
}
TEST("kinds", "WLD-2", set_kinds,
     {FROM(WORLDS), VALUES({"other", "mpi:alloc_mem"}, {"empty", ""})});

static void set_assertion(void)
{
    check_unchanged_by(info_with(ASSERT, "system"), given.origin);
    check_unchanged_by(info_with(ASSERT, "system"), predefined(MPI_COMM_SELF));
}
TEST("kinds", "WLD-2", set_assertion, {FROM(WORLDS)});

static void open_session(void)
{
    const char *before = reference_kinds(given.origin);
    session_with(info_with(KINDS, "mpi:alloc_mem"));
    const char *after = kinds_of(given.origin);
    violated_unless(same_set(before, after),
                    "MPI_COMM_WORLD went from %s to %s; expected no change" ERRATUM, shown(before),
                    shown(after));
}
TEST("kinds", "WLD-2", open_session, {FROM(WORLDS)});

static void without_request(void)
{
    bool there = kinds_of(given.origin);
    test_observe(there ? "always-there" : "missing", "the key on %s", given.origin->name);
}
TEST("kinds", "Q6", without_request, {FROM(WORLD | SESSION | LONE_SESSION)},
     .reading_if_failed = FAILS);

static void default_names(void)
{
    bool standard = kinds_cover("system,mpi,cuda,rocm,level_zero", reference_kinds(given.origin));
    test_observe(standard ? "standard-kinds-only" : "adds-its-own-kinds", "the default value");
}
TEST("kinds", "KND-2", default_names, {FROM(WORLD | SESSION)}, .reading_if_failed = FAILS);
