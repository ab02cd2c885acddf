/* How a session answers a request. */
#include "cases/kinds/transfer.h"

#include <string.h>

static void check_granted(const char *kinds, const char *kind)
{
    violated_unless(lists(kinds, kind),
                    "the reply is %s; expected %s in it, which must always be granted",
                    shown(kinds), kind);
}

static void grants_system(void)
{
    check_granted(given.value ? granted(given.value) : kinds_of(given.origin), "system");
}
TEST("kinds", "REQ-6", grants_system, {FROM(LAUNCHED_UNKNOWN)});
TEST("kinds", "REQ-6", grants_system,
     {FROM(SESSION | LONE_SESSION),
      VALUES({"alone", "system"}, {"before-unknown", "system," UNKNOWN},
             {"after-unknown", UNKNOWN ",system"})});

static void grants_mpi(void)
{
    check_granted(given.value ? granted(given.value) : kinds_of(given.origin), "mpi");
}
TEST("kinds", "REQ-7", grants_mpi, {FROM(LAUNCHED_UNKNOWN)});
TEST("kinds", "REQ-7", grants_mpi,
     {FROM(SESSION | LONE_SESSION), VALUES({"alone", "mpi"}, {"before-unknown", "mpi," UNKNOWN},
                                           {"after-unknown", UNKNOWN ",mpi"})});

static void has_key(void)
{
    const struct object *session =
        given.value ? session_with(info_with(KINDS, given.value)) : given.origin;
    violated_unless(kinds_of(session), "%s has no " KINDS, session->name);
}
TEST("kinds", "SES-1", has_key,
     {FROM(SESSION | FIRST_SESSION | LONE_SESSION | LONE_FIRST_SESSION)});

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
static void includes_supported(void)
{
    const char *by_default = kinds_of(given.origin);
    const char *kinds = granted(given.value);
    for (char *const *element = elements_of(given.value); *element; element++)
        if (covers("system,mpi", *element) || covers(by_default, *element))
            violated_unless(covers(kinds, *element),
                            "the reply is %s; expected %s, which is supported", shown(kinds),
                            *element);
}
TEST("kinds", "SES-2", includes_supported, {FROM(SESSION), VALUES_IN(requests)});

static void echoes_supported(void)
{
    const char *kinds = granted_or_skip(given.value);
    for (char *const *element = elements_of(given.value); *element; element++)
        violated_unless(lists(kinds, *element) || !covers(kinds, *element),
                        "the reply %s supports %s, but does not spell it as it was requested",
                        shown(kinds), *element);
}
TEST("kinds", "SES-3", echoes_supported, {FROM(SESSION), VALUES_IN(requests)});

static void adds_kinds(void)
{
    const char *kinds = granted_or_skip(given.value);
    test_observe(kinds_list(given.value, kinds) ? "exactly-the-request" : "superset",
                 "the reply to %s", given.value);
}
TEST("kinds", "SES-4", adds_kinds,
     {FROM(SESSION), VALUES({"system", "system"}, {"alloc_mem", "mpi:alloc_mem"})},
     .reading_if_failed = FAILS);
TEST("kinds", "Q5", adds_kinds, {FROM(SESSION), VALUES({"system", "system"})},
     .reading_if_failed = FAILS);

static void order(void)
{
    const char *one = granted_or_skip("system,mpi");
    const char *other = granted_or_skip("mpi,system");
    test_observe(strcmp(one, other) == 0 ? "its-own-order" : "follows-the-request",
                 "the replies to both orders of mpi and system");
}
TEST("kinds", "SES-5", order, {FROM(SESSION)}, .reading_if_failed = FAILS);

static void drops_invented(void)
{
    const char *kinds = granted(given.value);
    violated_unless(!lists(kinds, given.value),
                    "the reply %s claims support for %s, which does not exist", shown(kinds),
                    given.value);
}
TEST("kinds", "SES-6", drops_invented,
     {FROM(SESSION | LONE_SESSION), VALUES({"unknown", UNKNOWN}, {"restricted", UNKNOWN ":device"},
                                           {"prefix", "sys"}, {"extended", "system_" UNKNOWN})},
     .optional = true);

static void world_drops_invented(void)
{
    const char *kinds = reference_kinds(given.origin);
    violated_unless(!lists(kinds, UNKNOWN),
                    "MPI_COMM_WORLD reports %s, though " UNKNOWN " does not exist", shown(kinds));
}
TEST("kinds", "SES-6", world_drops_invented, {FROM(LAUNCHED_UNKNOWN)}, .optional = true);

static void unknown_restrictor(void)
{
    test_observe(lists(granted(given.value), given.value) ? "echoed" : "dropped", "%s",
                 given.value);
}
TEST("kinds", "KND-2", unknown_restrictor,
     {FROM(SESSION), VALUES({"mpi", "mpi:" UNKNOWN}, {"system", "system:" UNKNOWN})},
     .reading_if_failed = FAILS);

static void different_requests(void)
{
    const struct object *session = session_with(
        info_with(KINDS, current.rank ? "system,mpi:win_allocate" : "system,mpi:alloc_mem"));
    const char *own = kinds_of(session);
    const char *other =
        from_other_rank("a session that requested \"system,mpi:win_allocate\"", KINDS, own);
    exchange_messages(communicator_of(session), "system");
    test_observe(same_set(own, other) ? "ranks-agree" : "ranks-may-differ", "communication worked");
}
TEST("kinds", "Q11", different_requests, {FROM(SESSION)}, .reading_if_failed = FAILS);
