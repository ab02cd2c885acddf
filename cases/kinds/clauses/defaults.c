/* What a library reports when nothing was requested, and that the World Model's value stays. */
#include "cases/kinds/probe.h"

static void has_defaults(const struct probe *p)
{
    const char *kinds = kinds_of(p->origin);
    expect(lists(kinds, "mpi,system"), "%s reports %s; expected at least \"mpi,system\"" ERRATUM,
           p->origin->name, shown(kinds));
}
RULE("DEF-1", has_defaults, WORLD | SESSION | LONE_SESSION);

static void self_has_defaults(const struct probe *p)
{
    struct probe self = *p;
    self.origin = predefined(MPI_COMM_SELF);
    has_defaults(&self);
}
RULE("DEF-1", self_has_defaults, WORLD);

static void two_sessions(const struct probe *p)
{
    bool same = same_set(reference_kinds(p->origin), granted(NULL));
    trial_observe(same ? "same-default" : "defaults-differ", "two sessions with no request");
}
READING("DEF-2", two_sessions, SESSION);

static void no_default_assertion(const struct probe *p)
{
    const char *asserted = assertion_of(p->plain);
    expect(!asserted, "%s has " ASSERT " %s; expected no such key", p->plain->name,
           shown(asserted));
}
DEFINITION("DEF-3", no_default_assertion, LAUNCHED_WORLD | SESSION, ANY_OBJECT);

static void world_and_self_agree(const struct probe *p)
{
    const char *world = kinds_of(p->origin);
    const char *self = kinds_of(predefined(MPI_COMM_SELF));
    expect(world && same_set(world, self),
           "MPI_COMM_WORLD reports %s and MPI_COMM_SELF %s; expected one value on both" ERRATUM,
           shown(world), shown(self));
}
RULE("WLD-1", world_and_self_agree, WORLDS);

static void expect_unchanged_by(MPI_Info info, const struct object *comm)
{
    const char *before = reference_kinds(comm);
    note_sent("MPI_Comm_set_info", info);
    MPI_Comm_set_info(comm->comm, info); /* the standard does not say whether this is an error */
    const char *after = kinds_of(comm);
    if (assertion_of(comm) || !same_set(before, after))
        trial_leave_job();
    expect(same_set(before, after), "%s went from %s to %s; expected no change" ERRATUM, comm->name,
           shown(before), shown(after));
}

static void set_kinds(const struct probe *p)
{
    MPI_Info info = info_with(NULL, NULL);
    skip_if(MPI_Info_set(info, KINDS, p->value) != MPI_SUCCESS, "MPI_Info_set refuses the value");
    expect_unchanged_by(info, p->origin);
    expect_unchanged_by(info, predefined(MPI_COMM_SELF));
}
RULE("WLD-2", set_kinds, WORLDS, .values = VALUES({"other", "mpi:alloc_mem"}, {"empty", ""}));

static void set_assertion(const struct probe *p)
{
    expect_unchanged_by(info_with(ASSERT, "system"), p->origin);
    expect_unchanged_by(info_with(ASSERT, "system"), predefined(MPI_COMM_SELF));
}
RULE("WLD-2", set_assertion, WORLDS);

static void open_session(const struct probe *p)
{
    const char *before = reference_kinds(p->origin);
    session_with(info_with(KINDS, "mpi:alloc_mem"));
    const char *after = kinds_of(p->origin);
    expect(same_set(before, after), "MPI_COMM_WORLD went from %s to %s; expected no change" ERRATUM,
           shown(before), shown(after));
}
RULE("WLD-2", open_session, WORLDS);

static void without_request(const struct probe *p)
{
    bool there = kinds_of(p->origin);
    trial_observe(there ? "always-there" : "missing", "the key on %s", p->origin->name);
}
READING("Q6", without_request, WORLD | SESSION | LONE_SESSION);

static void default_names(const struct probe *p)
{
    bool standard = kinds_cover("system,mpi,cuda,rocm,level_zero", reference_kinds(p->origin));
    trial_observe(standard ? "standard-kinds-only" : "adds-its-own-kinds", "the default value");
}
READING("KND-2", default_names, WORLD | SESSION);
