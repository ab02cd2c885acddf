/* How a session answers a request. */
#include "cases/kinds/transfer.h"

#include <string.h>

static void expect_granted(const char *kinds, const char *kind)
{
    expect(lists(kinds, kind), "the reply is %s; expected %s in it, which must always be granted",
           shown(kinds), kind);
}

static void grants_system(const struct probe *p)
{
    expect_granted(p->value ? granted(p->value) : kinds_of(p->origin), "system");
}
RULE("REQ-6", grants_system, LAUNCHED_UNKNOWN);
RULE("REQ-6", grants_system, SESSION | LONE_SESSION,
     .values = VALUES({"alone", "system"}, {"before-unknown", "system," UNKNOWN},
                      {"after-unknown", UNKNOWN ",system"}));

static void grants_mpi(const struct probe *p)
{
    expect_granted(p->value ? granted(p->value) : kinds_of(p->origin), "mpi");
}
RULE("REQ-7", grants_mpi, LAUNCHED_UNKNOWN);
RULE("REQ-7", grants_mpi, SESSION | LONE_SESSION,
     .values = VALUES({"alone", "mpi"}, {"before-unknown", "mpi," UNKNOWN},
                      {"after-unknown", UNKNOWN ",mpi"}));

static void has_key(const struct probe *p)
{
    const struct object *session = p->value ? session_with(info_with(KINDS, p->value)) : p->origin;
    expect(kinds_of(session), "%s has no " KINDS, session->name);
}
RULE("SES-1", has_key, SESSION | FIRST_SESSION | LONE_SESSION | LONE_FIRST_SESSION);

static const struct value requests[] = {
    {"defaults", "system,mpi"},
    {"alloc_mem", "mpi:alloc_mem"},
    {"win_allocate", "mpi:win_allocate"},
    {"win_allocate_shared", "mpi:win_allocate_shared"},
    {"longer-first", "mpi:win_allocate_shared,mpi:win_allocate"},
    {"shorter-first", "mpi:win_allocate,mpi:win_allocate_shared"},
    {"bare-and-restricted", "mpi,mpi:alloc_mem"},
    {"two-restrictors", "mpi:win_allocate:alloc_mem"},
    {"among-unknown", UNKNOWN ",mpi:alloc_mem," UNKNOWN ":x,system"},
    {"cuda", "cuda"},
    {"cuda-restrictors", "cuda:device,cuda:managed,cuda:host,system"},
    {"rocm", "rocm"},
    {"rocm-restrictors", "rocm:device,rocm:managed,rocm:host,system"},
    {"level_zero-restrictors", "level_zero:device,level_zero:shared,level_zero:host,system"},
    {0},
};

/* A kind is known to be supported if it always is, or if the library reports it unasked. */
static void includes_supported(const struct probe *p)
{
    const char *by_default = kinds_of(p->origin);
    const char *kinds = granted(p->value);
    for (char *const *element = elements_of(p->value); *element; element++)
        if (covers("system,mpi", *element) || covers(by_default, *element))
            expect(covers(kinds, *element), "the reply is %s; expected %s, which is supported",
                   shown(kinds), *element);
}
RULE("SES-2", includes_supported, SESSION, .values = requests);

static void echoes_supported(const struct probe *p)
{
    const char *kinds = granted_or_skip(p->value);
    for (char *const *element = elements_of(p->value); *element; element++)
        expect(lists(kinds, *element) || !covers(kinds, *element),
               "the reply %s supports %s, but does not spell it as it was requested", shown(kinds),
               *element);
}
RULE("SES-3", echoes_supported, SESSION, .values = requests);

static void adds_kinds(const struct probe *p)
{
    const char *kinds = granted_or_skip(p->value);
    trial_observe(kinds_list(p->value, kinds) ? "exactly-the-request" : "superset",
                  "the reply to %s", p->value);
}
READING("SES-4", adds_kinds, SESSION,
        .values = VALUES({"system", "system"}, {"alloc_mem", "mpi:alloc_mem"}));
READING("Q5", adds_kinds, SESSION, .values = VALUES({"system", "system"}));

static void order(const struct probe *p)
{
    (void)p;
    const char *one = granted_or_skip("system,mpi");
    const char *other = granted_or_skip("mpi,system");
    trial_observe(strcmp(one, other) == 0 ? "its-own-order" : "follows-the-request",
                  "the replies to both orders of mpi and system");
}
READING("SES-5", order, SESSION);

static void drops_invented(const struct probe *p)
{
    const char *kinds = granted(p->value);
    expect(!lists(kinds, p->value), "the reply %s claims support for %s, which does not exist",
           shown(kinds), p->value);
}
DEFINITION("SES-6", drops_invented, SESSION | LONE_SESSION,
           .values = VALUES({"unknown", UNKNOWN}, {"restricted", UNKNOWN ":device"},
                            {"prefix", "sys"}, {"extended", "system_" UNKNOWN}));

static void world_drops_invented(const struct probe *p)
{
    const char *kinds = reference_kinds(p->origin);
    expect(!lists(kinds, UNKNOWN), "MPI_COMM_WORLD reports %s, though " UNKNOWN " does not exist",
           shown(kinds));
}
DEFINITION("SES-6", world_drops_invented, LAUNCHED_UNKNOWN);

static void unknown_restrictor(const struct probe *p)
{
    trial_observe(lists(granted(p->value), p->value) ? "echoed" : "dropped", "%s", p->value);
}
READING("KND-2", unknown_restrictor, SESSION,
        .values = VALUES({"mpi", "mpi:" UNKNOWN}, {"system", "system:" UNKNOWN}));

static void different_requests(const struct probe *p)
{
    const struct object *session = session_with(
        info_with(KINDS, p->rank ? "system,mpi:win_allocate" : "system,mpi:alloc_mem"));
    const char *own = kinds_of(session);
    const char *other =
        from_other_rank("a session that requested \"system,mpi:win_allocate\"", KINDS, own);
    exchange_messages(communicator_of(session), "system");
    trial_observe(same_set(own, other) ? "ranks-agree" : "ranks-may-differ",
                  "communication worked");
}
READING("Q11", different_requests, SESSION);
