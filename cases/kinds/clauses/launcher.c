/* Requests on the launcher's command line, and MPI_INFO_ENV. */
#include "cases/kinds/probe.h"

#define LAUNCHED_SESSIONS (LAUNCHED_SESSION | LONE_LAUNCHED_SESSION)

static void option(const struct probe *p)
{
    const char *spelling = p->trial->request_option;
    trial_observe(spelling ? spelling : "no-option",
                  "the first spelling that the launcher accepts");
}
READING("CLI-1", option, LAUNCHED_WORLD, .asks_about_option = true);

static void per_app_context(const struct probe *p)
{
    if (!p->launched) {
        trial_observe("refused", "the launcher does not take a request in each app context");
        return;
    }
    const char *own = kinds_of(p->origin);
    const char *other = from_other_rank("MPI_COMM_WORLD", KINDS, own);
    trial_observe(same_set(own, other) ? "one-value-for-all" : "per-app-context",
                  "two app contexts with different requests");
}
READING("CLI-2", per_app_context, LAUNCHED_APART, .asks_about_option = true);

static void expect_as_if_requested(const struct probe *p, const struct object *session)
{
    const char *wanted = granted_or_skip(p->launched);
    const char *kinds = kinds_of(session);
    for (char *const *element = elements_of(p->launched); *element; element++)
        expect(lists(kinds, *element) || !lists(wanted, *element),
               "%s reports %s; expected %s, as if it had made the launcher's request",
               session->name, shown(kinds), *element);
}

static void reaches_session(const struct probe *p)
{
    expect_as_if_requested(p, p->origin);
}
RULE("REQ-2", reaches_session, LAUNCHED_SESSIONS);

static void reaches_session_with_other_info(const struct probe *p)
{
    expect_as_if_requested(p, session_with(info_with("thread_level", "MPI_THREAD_SINGLE")));
}
RULE("REQ-2", reaches_session_with_other_info, LAUNCHED_SESSIONS);

/* The launcher's elements may appear as well. A library that echoes neither is for SES-3. */
static void session_wins(const struct probe *p)
{
    const char *kinds = granted("mpi:alloc_mem");
    expect(lists(kinds, "mpi:alloc_mem") ||
               (covers(kinds, "mpi:alloc_mem") && !lists(kinds, p->launched)),
           "the reply is %s; expected the session's own request, mpi:alloc_mem", shown(kinds));
}
RULE("REQ-3", session_wins, LAUNCHED_SESSIONS);

static void reaches_world(const struct probe *p)
{
    const char *kinds = kinds_of(p->origin);
    if (!lists(kinds, p->launched))
        trial_observe("covered-by-the-defaults", "nothing shows that the request arrived");
    expect(covers(kinds, p->launched), "MPI_COMM_WORLD reports %s; expected support for %s",
           shown(kinds), p->launched);
}
DEFINITION("REQ-4", reaches_world, LAUNCHED_WORLD);

static void world_after_request(const struct probe *p)
{
    const char *kinds = kinds_of(p->origin);
    trial_observe(lists(kinds, p->launched)    ? "echoed-as-a-session-would"
                  : covers(kinds, p->launched) ? "covered-but-not-echoed"
                                               : "not-granted",
                  "the launcher's request on MPI_COMM_WORLD");
}
READING("Q9", world_after_request, LAUNCHED_WORLD);

static void expect_request_or_none(const struct probe *p, MPI_Info info, const char *name)
{
    const char *value = value_in(info, name, KINDS);
    if (!value)
        trial_observe("omitted", "%s has no such key", name);
    else
        expect(same_set(value, p->launched), "%s has %s; expected what was requested, %s" ERRATUM,
               name, shown(value), shown(p->launched));
}

static void environment_has_request(const struct probe *p)
{
    expect_request_or_none(p, MPI_INFO_ENV, "MPI_INFO_ENV");
}
RULE("ENV-1", environment_has_request, LAUNCHED_WORLD | LAUNCHED_UNKNOWN);
RULE("ENV-3", environment_has_request, LAUNCHED_APART);

static void environment_key(const struct probe *p)
{
    (void)p;
    trial_observe(value_in(MPI_INFO_ENV, "MPI_INFO_ENV", KINDS) ? "present" : "omitted",
                  "the key in MPI_INFO_ENV");
}
READING("ENV-2", environment_key, WORLDS);

static void created_environment(const struct probe *p)
{
    skip_if(!library_has("MPI_Info_create_env"), "the library has no MPI_Info_create_env");
    MPI_Info info = MPI_INFO_NULL;
    SAFE(MPI_Info_create_env, 0, NULL, &info);
    expect_request_or_none(p, info, "MPI_Info_create_env");
    SAFE(MPI_Info_free, &info);
}
RULE("ENV-4", created_environment, LAUNCHED_UNKNOWN | LONE_LAUNCHED_SESSION);
