/* Requests on the launcher's command line, and MPI_INFO_ENV. */
#include "cases/kinds/keys.h"

#define LAUNCHED_SESSIONS (LAUNCHED_SESSION | LONE_LAUNCHED_SESSION)

static void option(void)
{
    const char *spelling = current.request_option;
    test_observe(spelling ? spelling : "no-option", "the first spelling that the launcher accepts");
}
TEST("kinds", "CLI-1", option, {FROM(LAUNCHED_WORLD | EVEN_IF_REFUSED)},
     .reading_if_failed = FAILS);

static void per_app_context(void)
{
    if (!given.launched) {
        test_observe("refused", "the launcher does not take a request in each app context");
        return;
    }
    const char *own = kinds_of(given.origin);
    const char *other = from_other_rank("MPI_COMM_WORLD", KINDS, own);
    test_observe(same_set(own, other) ? "one-value-for-all" : "per-app-context",
                 "two app contexts with different requests");
}
TEST("kinds", "CLI-2", per_app_context, {FROM(LAUNCHED_APART | EVEN_IF_REFUSED)},
     .reading_if_failed = FAILS);

static void check_as_if_requested(const struct object *session)
{
    const char *wanted = granted_or_skip(given.launched);
    const char *kinds = kinds_of(session);
    for (char *const *element = elements_of(given.launched); *element; element++)
        violated_unless(lists(kinds, *element) || !lists(wanted, *element),
                        "%s reports %s; expected %s, as if it had made the launcher's request",
                        session->name, shown(kinds), *element);
}

static void reaches_session(void)
{
    check_as_if_requested(given.origin);
}
TEST("kinds", "REQ-2", reaches_session, {FROM(LAUNCHED_SESSIONS)});

static void reaches_session_with_other_info(void)
{
    check_as_if_requested(session_with(info_with("thread_level", "MPI_THREAD_SINGLE")));
}
TEST("kinds", "REQ-2", reaches_session_with_other_info, {FROM(LAUNCHED_SESSIONS)});

/* The launcher's elements may appear as well. A library that echoes neither is for SES-3. */
static void session_wins(void)
{
    const char *kinds = granted("mpi:alloc_mem");
    violated_unless(lists(kinds, "mpi:alloc_mem") ||
                        (covers(kinds, "mpi:alloc_mem") && !lists(kinds, given.launched)),
                    "the reply is %s; expected the session's own request, mpi:alloc_mem",
                    shown(kinds));
}
TEST("kinds", "REQ-3", session_wins, {FROM(LAUNCHED_SESSIONS)});

static void reaches_world(void)
{
    const char *kinds = kinds_of(given.origin);
    if (!lists(kinds, given.launched))
        test_observe("covered-by-the-defaults", "nothing shows that the request arrived");
    violated_unless(covers(kinds, given.launched),
                    "MPI_COMM_WORLD reports %s; expected support for %s", shown(kinds),
                    given.launched);
}
TEST("kinds", "REQ-4", reaches_world, {FROM(LAUNCHED_WORLD)}, .optional = true);

static void world_after_request(void)
{
    const char *kinds = kinds_of(given.origin);
    test_observe(lists(kinds, given.launched)    ? "echoed-as-a-session-would"
                 : covers(kinds, given.launched) ? "covered-but-not-echoed"
                                                 : "not-granted",
                 "the launcher's request on MPI_COMM_WORLD");
}
TEST("kinds", "Q9", world_after_request, {FROM(LAUNCHED_WORLD)}, .reading_if_failed = FAILS);

static void check_request_or_none(MPI_Info info, const char *name)
{
    const char *value = value_in(info, name, KINDS);
    if (!value)
        test_observe("omitted", "%s has no such key", name);
    else
        violated_unless(same_set(value, given.launched),
                        "%s has %s; expected what was requested, %s" ERRATUM, name, shown(value),
                        shown(given.launched));
}

static void environment_has_request(void)
{
    check_request_or_none(MPI_INFO_ENV, "MPI_INFO_ENV");
}
TEST("kinds", "ENV-1", environment_has_request, {FROM(LAUNCHED_WORLD | LAUNCHED_UNKNOWN)});
TEST("kinds", "ENV-3", environment_has_request, {FROM(LAUNCHED_APART)});

static void environment_key(void)
{
    test_observe(value_in(MPI_INFO_ENV, "MPI_INFO_ENV", KINDS) ? "present" : "omitted",
                 "the key in MPI_INFO_ENV");
}
TEST("kinds", "ENV-2", environment_key, {FROM(WORLDS)}, .reading_if_failed = FAILS);

static void created_environment(void)
{
    skip_if(!library_has("MPI_Info_create_env"), "the library has no MPI_Info_create_env");
    MPI_Info info = MPI_INFO_NULL;
    CHECK_OR_END(MPI_Info_create_env, 0, NULL, &info);
    check_request_or_none(info, "MPI_Info_create_env");
    CHECK_OR_END(MPI_Info_free, &info);
}
TEST("kinds", "ENV-4", created_environment, {FROM(LAUNCHED_UNKNOWN | LONE_LAUNCHED_SESSION)});
