/* The general rules for info objects, applied to the two keys. */
#include "cases/kinds/keys.h"

#define REQUEST "system,mpi:alloc_mem"

static void upper_case_request(void)
{
    const char *by_default = kinds_of(given.origin);
    const char *kinds = kinds_of(session_with(info_with("MPI_MEMORY_ALLOC_KINDS", REQUEST)));
    violated_unless(!lists(kinds, REQUEST) || lists(by_default, REQUEST),
                    "the reply is %s; expected an upper-case key to have no effect", shown(kinds));
}
TEST("kinds", "INF-1", upper_case_request, {FROM(SESSION)});

static void upper_case_assertion(void)
{
    const struct object *object = make(info_with("MPI_ASSERT_MEMORY_ALLOC_KINDS", "system"));
    const char *asserted = assertion_of(object);
    violated_unless(same_bytes(asserted, assertion_of(given.plain)),
                    "%s has " ASSERT " %s; expected an upper-case key to have no effect",
                    object->name, shown(asserted));
}
TEST("kinds", "INF-1", upper_case_assertion, {FROM(FIRST_SESSION), OBJECTS(TYPICAL)});

static void unknown_key(void)
{
    const char *wanted = granted(REQUEST);
    MPI_Info info = info_with(UNKNOWN, "system");
    CHECK_OR_END(MPI_Info_set, info, KINDS, REQUEST);
    const char *kinds = kinds_of(session_with(info));
    violated_unless(lists(kinds, REQUEST) == lists(wanted, REQUEST),
                    "the reply is %s; expected %s as without the unknown key", shown(kinds),
                    shown(wanted));
}
TEST("kinds", "INF-2", unknown_key, {FROM(SESSION)});

static void odd_request(void)
{
    const char *kinds = granted(given.value);
    test_observe(same_bytes(kinds, given.value) ? "echoed" : "tolerated", "a malformed request");
}
TEST("kinds", "INF-2", odd_request,
     {FROM(ODD_SESSION), VALUES({"comma", ","}, {"empty-element", "system,,mpi"}, {"colon", ":"},
                                {"no-name", ":device"}, {"no-restrictor", "mpi:"},
                                {"empty-restrictor", "mpi::alloc_mem"}, {"format", "%s%n,system"},
                                {"not-ascii", "syst\xc3\xa9m"})},
     .reading_if_failed = FAILS);
TEST("kinds", "SYN-3", odd_request, {FROM(ODD_SESSION), VALUES({"inner-space", "mpi: alloc_mem"})},
     .reading_if_failed = FAILS);

static void longest_request(void)
{
    struct text request = {0};
    while (request.length + sizeof "system,mpi" < MPI_MAX_INFO_VAL && request.length < 4096)
        text_add(&request, "mpi,");
    text_add(&request, "system");
    given.value = auto_free(text_take(&request));
    odd_request();
}
TEST("kinds", "INF-2", longest_request, {FROM(ODD_SESSION)}, .reading_if_failed = FAILS);

static void request_read_at_once(void)
{
    const char *wanted = granted(REQUEST);
    MPI_Info info = info_with(KINDS, REQUEST);
    const struct object *session = session_with(info);
    CHECK_OR_END(MPI_Info_set, info, KINDS, "mpi:win_allocate");
    const char *kinds = kinds_of(session);
    violated_unless(same_set(kinds, wanted),
                    "the reply is %s; expected %s, as the info changed only after the call",
                    shown(kinds), shown(wanted));
}
TEST("kinds", "INF-4", request_read_at_once, {FROM(SESSION)});

static void assertion_read_at_once(void)
{
    const struct constructor *idup = constructor_named("MPI_Comm_idup_with_info");
    const char *wanted = assertion_of(make_from(idup, given.comm, info_with(ASSERT, "system")));
    struct object late = {COMMUNICATOR, "the duplicate"};
    MPI_Info info;
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_OR_END(MPI_Info_dup, info_with(ASSERT, "system"), &info);
    CHECK_OR_END(MPI_Comm_idup_with_info, given.comm, info, &late.comm, &request);
    CHECK_OR_END(MPI_Info_set, info, ASSERT, "system,mpi");
    CHECK_OR_END(MPI_Info_free, &info);
    CHECK_OR_END(MPI_Wait, &request, MPI_STATUS_IGNORE);
    const char *asserted = assertion_of(&late);
    violated_unless(same_bytes(asserted, wanted),
                    "the duplicate has " ASSERT
                    " %s; expected %s, as the info changed only after the call",
                    shown(asserted), shown(wanted));
    CHECK_OR_END(MPI_Comm_free, &late.comm);
}
TEST("kinds", "INF-4", assertion_read_at_once, {FROM(BOTH_MODELS)});

static void assertion_stays_behind(void)
{
    const struct object *parent = asserting("system");
    if (!assertion_of(parent))
        test_observe("ignored", "the library does not take the assertion");
    const char *asserted = assertion_of(make_from(given.constructor, parent->comm, MPI_INFO_NULL));
    bool on_any_object = assertion_of(given.plain); /* which is for DEF-3 */
    violated_unless(!asserted || on_any_object,
                    "%s passes its parent's " ASSERT " %s on; expected no such key",
                    given.constructor->procedure, shown(asserted));
}
TEST("kinds", "INF-5", assertion_stays_behind, {FROM(BOTH_MODELS), OBJECTS(COMMUNICATOR)});

static void honoured_assertion_shows(void)
{
    const struct object *object = make(info_with(ASSERT, "system"));
    const char *kinds = kinds_of(object);
    bool narrowed = !same_set(kinds, reference_kinds(given.plain));
    if (!narrowed)
        test_observe("not-narrowed", "the assertion does not change the kinds");
    violated_unless(assertion_of(object) || !narrowed,
                    "the assertion narrowed the kinds to %s, but get_info does not return it",
                    shown(kinds));
}
TEST("kinds", "INF-6", honoured_assertion_shows,
     {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TAKES_INFO)});

static void check_unchanged(void (*change)(const struct object *, MPI_Info))
{
    const struct object *object = make(info_with(ASSERT, "system"));
    const char *kinds = kinds_of(object);
    const char *asserted = assertion_of(object);
    change(object, info_with(UNKNOWN, "true"));
    const char *kinds_after = kinds_of(object);
    const char *asserted_after = assertion_of(object);
    violated_unless(same_set(kinds, kinds_after), "another hint changed " KINDS " from %s to %s",
                    shown(kinds), shown(kinds_after));
    violated_unless(same_bytes(asserted, asserted_after),
                    "another hint changed " ASSERT " from %s to %s", shown(asserted),
                    shown(asserted_after));
}

static void other_hint(void)
{
    check_unchanged(set_info);
}
TEST("kinds", "INF-7", other_hint, {FROM(BOTH_MODELS), OBJECTS(TYPICAL)});

static void set_view(const struct object *object, MPI_Info info)
{
    note_sent("MPI_File_set_view", info);
    CHECK_OR_END(MPI_File_set_view, object->file, 0, MPI_BYTE, MPI_BYTE, "native", info);
}

static void other_hint_in_view(void)
{
    check_unchanged(set_view);
}
TEST("kinds", "INF-7", other_hint_in_view, {FROM(BOTH_MODELS), OBJECTS(FILE_HANDLE)});
