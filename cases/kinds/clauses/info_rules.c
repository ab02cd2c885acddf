/* The general rules for info objects, applied to the two keys. */
#include "cases/kinds/probe.h"

#define REQUEST "system,mpi:alloc_mem"

static void upper_case_request(const struct probe *p)
{
    const char *by_default = kinds_of(p->origin);
    const char *kinds = kinds_of(session_with(info_with("MPI_MEMORY_ALLOC_KINDS", REQUEST)));
    expect(!lists(kinds, REQUEST) || lists(by_default, REQUEST),
           "the reply is %s; expected an upper-case key to have no effect", shown(kinds));
}
RULE("INF-1", upper_case_request, SESSION);

static void upper_case_assertion(const struct probe *p)
{
    const struct object *object = make(p, info_with("MPI_ASSERT_MEMORY_ALLOC_KINDS", "system"));
    const char *asserted = assertion_of(object);
    expect(same_bytes(asserted, assertion_of(p->plain)),
           "%s has " ASSERT " %s; expected an upper-case key to have no effect", object->name,
           shown(asserted));
}
RULE("INF-1", upper_case_assertion, FIRST_SESSION, TYPICAL);

static void unknown_key(const struct probe *p)
{
    (void)p;
    const char *wanted = granted(REQUEST);
    MPI_Info info = info_with(UNKNOWN, "system");
    SAFE(MPI_Info_set, info, KINDS, REQUEST);
    const char *kinds = kinds_of(session_with(info));
    expect(lists(kinds, REQUEST) == lists(wanted, REQUEST),
           "the reply is %s; expected %s as without the unknown key", shown(kinds), shown(wanted));
}
RULE("INF-2", unknown_key, SESSION);

static void odd_request(const struct probe *p)
{
    const char *kinds = granted(p->value);
    trial_observe(same_bytes(kinds, p->value) ? "echoed" : "tolerated", "a malformed request");
}
READING("INF-2", odd_request, ODD_SESSION,
        .values = VALUES({"comma", ","}, {"empty-element", "system,,mpi"}, {"colon", ":"},
                         {"no-name", ":device"}, {"no-restrictor", "mpi:"},
                         {"empty-restrictor", "mpi::alloc_mem"}, {"format", "%s%n,system"},
                         {"not-ascii", "syst\xc3\xa9m"}));
READING("SYN-3", odd_request, ODD_SESSION, .values = VALUES({"inner-space", "mpi: alloc_mem"}));

static void longest_request(const struct probe *p)
{
    struct text request = {0};
    while (request.length + sizeof "system,mpi" < MPI_MAX_INFO_VAL && request.length < 4096)
        text_add(&request, "mpi,");
    text_add(&request, "system");
    struct probe with_value = *p;
    with_value.value = kept(text_take(&request));
    odd_request(&with_value);
}
READING("INF-2", longest_request, ODD_SESSION);

static void request_read_at_once(const struct probe *p)
{
    (void)p;
    const char *wanted = granted(REQUEST);
    MPI_Info info = info_with(KINDS, REQUEST);
    const struct object *session = session_with(info);
    SAFE(MPI_Info_set, info, KINDS, "mpi:win_allocate");
    const char *kinds = kinds_of(session);
    expect(same_set(kinds, wanted),
           "the reply is %s; expected %s, as the info changed only after the call", shown(kinds),
           shown(wanted));
}
RULE("INF-4", request_read_at_once, SESSION);

static void assertion_read_at_once(const struct probe *p)
{
    const struct constructor *idup = constructor_named("MPI_Comm_idup_with_info");
    const char *wanted = assertion_of(make_from(idup, p->comm, info_with(ASSERT, "system")));
    struct object late = {COMMUNICATOR, "the duplicate"};
    MPI_Info info;
    MPI_Request request = MPI_REQUEST_NULL;
    SAFE(MPI_Info_dup, info_with(ASSERT, "system"), &info);
    SAFE(MPI_Comm_idup_with_info, p->comm, info, &late.comm, &request);
    SAFE(MPI_Info_set, info, ASSERT, "system,mpi");
    SAFE(MPI_Info_free, &info);
    SAFE(MPI_Wait, &request, MPI_STATUS_IGNORE);
    const char *asserted = assertion_of(&late);
    expect(same_bytes(asserted, wanted),
           "the duplicate has " ASSERT " %s; expected %s, as the info changed only after the call",
           shown(asserted), shown(wanted));
    SAFE(MPI_Comm_free, &late.comm);
}
RULE("INF-4", assertion_read_at_once, BOTH_MODELS);

static void assertion_stays_behind(const struct probe *p)
{
    const struct object *parent = asserting(p, "system");
    if (!assertion_of(parent))
        trial_observe("ignored", "the library does not take the assertion");
    const char *asserted = assertion_of(make_from(p->constructor, parent->comm, MPI_INFO_NULL));
    bool on_any_object = assertion_of(p->plain); /* which is for DEF-3 */
    expect(!asserted || on_any_object,
           "%s passes its parent's " ASSERT " %s on; expected no such key",
           p->constructor->procedure, shown(asserted));
}
RULE("INF-5", assertion_stays_behind, BOTH_MODELS, COMMUNICATOR);

static void honoured_assertion_shows(const struct probe *p)
{
    const struct object *object = make(p, info_with(ASSERT, "system"));
    const char *kinds = kinds_of(object);
    bool narrowed = !same_set(kinds, reference_kinds(p->plain));
    if (!narrowed)
        trial_observe("not-narrowed", "the assertion does not change the kinds");
    expect(assertion_of(object) || !narrowed,
           "the assertion narrowed the kinds to %s, but get_info does not return it", shown(kinds));
}
RULE("INF-6", honoured_assertion_shows, LAUNCHED_WORLD | FIRST_SESSION, TAKES_INFO);

static void expect_kept(const struct probe *p, void (*change)(const struct object *, MPI_Info))
{
    const struct object *object = make(p, info_with(ASSERT, "system"));
    const char *kinds = kinds_of(object);
    const char *asserted = assertion_of(object);
    change(object, info_with(UNKNOWN, "true"));
    const char *kinds_after = kinds_of(object);
    const char *asserted_after = assertion_of(object);
    expect(same_set(kinds, kinds_after), "another hint changed " KINDS " from %s to %s",
           shown(kinds), shown(kinds_after));
    expect(same_bytes(asserted, asserted_after), "another hint changed " ASSERT " from %s to %s",
           shown(asserted), shown(asserted_after));
}

static void other_hint(const struct probe *p)
{
    expect_kept(p, set_info);
}
RULE("INF-7", other_hint, BOTH_MODELS, TYPICAL);

static void set_view(const struct object *object, MPI_Info info)
{
    note_sent("MPI_File_set_view", info);
    SAFE(MPI_File_set_view, object->file, 0, MPI_BYTE, MPI_BYTE, "native", info);
}

static void other_hint_in_view(const struct probe *p)
{
    expect_kept(p, set_view);
}
RULE("INF-7", other_hint_in_view, BOTH_MODELS, FILE_HANDLE);
