/* mpi_assert_memory_alloc_kinds. A library may ignore it, so most rules pass with a reading. */
#include "cases/kinds/transfer.h"

static void check_own_or_none(const struct object *object, const char *sent)
{
    const char *asserted = assertion_of(object);
    if (!asserted)
        test_observe("ignored", "the library does not take the assertion");
    else
        violated_unless(same_bytes(asserted, sent),
                        "%s has " ASSERT " %s; expected %s or no such key", object->name,
                        shown(asserted), shown(sent));
}

static void data_arrives(void)
{
    move_data(make(info_with(ASSERT, "system")), "system");
}
TEST("kinds", "AS-1", data_arrives, {FROM(BOTH_MODELS), OBJECTS(COMMUNICATOR | TAKES_INFO)});
TEST("kinds", "AS-6", data_arrives, {FROM(BOTH_MODELS), OBJECTS(TAKES_MEMORY)});
TEST("kinds", "AS-8", data_arrives, {FROM(BOTH_MODELS), OBJECTS(FILE_HANDLE)});

/* The window's own memory is of none of the asserted kinds. */
static void spares_window_memory(void)
{
    const char *kind = current.memory;
    const struct object *session = session_with(info_with(KINDS, kind));
    skip_if(!covers(kinds_of(session), kind), "the library does not report %s", kind);
    MPI_Comm comm = communicator_of(session);
    test_begin_prerequisite("MPI_Put");
    move_data(make_from(given.constructor, comm, MPI_INFO_NULL), kind);
    end_if_failed(test_end_prerequisite());
    move_data(make_from(given.constructor, comm, info_with(ASSERT, kind)), kind);
}
TEST("kinds", "AS-7", spares_window_memory,
     {FROM(WORLD), OBJECTS(ALLOCATES), MEMORY("system," GPU_DEVICE_KINDS)});

static void check_not_narrowed(const struct object *object)
{
    const char *wanted = reference_kinds(given.plain);
    const char *kinds = kinds_of(object);
    violated_unless(
        same_set(kinds, wanted),
        "%s reports %s; expected %s, as an assertion with an unsupported kind is ignored",
        object->name, shown(kinds), shown(wanted));
}

static void unsupported_at_creation(void)
{
    check_not_narrowed(make(info_with(ASSERT, "system," UNKNOWN)));
}
TEST("kinds", "AS-2", unsupported_at_creation, {FROM(BOTH_MODELS), OBJECTS(TAKES_INFO)});

static void unsupported_later(void)
{
    const struct object *object = make(MPI_INFO_NULL);
    set_info(object, info_with(ASSERT, UNKNOWN ",system"));
    check_not_narrowed(object);
}
TEST("kinds", "AS-2", unsupported_later, {FROM(BOTH_MODELS), OBJECTS(TYPICAL)});

static const struct value assertions[] = {
    {"system", "system"},
    {"reordered", "mpi:alloc_mem,system"},
    {"repeated", "system,system"},
    {"unsupported", "system," UNKNOWN},
    {0},
};

static void echo_at_creation(void)
{
    check_own_or_none(make(info_with(ASSERT, given.value)), given.value);
}
TEST("kinds", "AS-3", echo_at_creation,
     {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TAKES_INFO), VALUES_IN(assertions)});

static void echo_later(void)
{
    set_info(given.plain, info_with(ASSERT, given.value));
    check_own_or_none(given.plain, given.value);
}
TEST("kinds", "AS-3", echo_later,
     {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TYPICAL), VALUES_IN(assertions)});

static void narrowing(void)
{
    const char *full = reference_kinds(given.plain);
    const char *kinds = kinds_of(make(info_with(ASSERT, "system")));
    test_observe(same_set(kinds, full)       ? "unchanged"
                 : same_set(kinds, "system") ? "narrowed"
                                             : "another-value",
                 "the kinds after asserting system");
}
TEST("kinds", "AS-4", narrowing, {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);

static const char *own_assertion(void)
{
    return current.rank == 0 ? "system" : "mpi:alloc_mem,system";
}

static void each_rank_its_own(void)
{
    const struct object *object = make(info_with(ASSERT, own_assertion()));
    check_own_or_none(object, own_assertion());
    move_data(object, "system");
}
TEST("kinds", "AS-5", each_rank_its_own,
     {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TAKES_INFO)});

static void different_assertions(void)
{
    const struct object *object = make(info_with(ASSERT, own_assertion()));
    const char *own = assertion_of(object);
    const char *other = from_other_rank("the same call with \"mpi:alloc_mem,system\"", ASSERT, own);
    move_data(object, "system");
    test_observe(!own && !other           ? "assertion-ignored"
                 : same_bytes(own, other) ? "ranks-agree"
                                          : "ranks-may-differ",
                 "communication worked");
}
TEST("kinds", "Q11", different_assertions, {FROM(FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);

static bool takes_at_creation(void)
{
    return assertion_of(make(info_with(ASSERT, "system")));
}

static void observe_when_taken(bool at_creation, bool later)
{
    static const char *const readings[2][2] = {{"never", "later-only"},
                                               {"at-creation-only", "at-creation-and-later"}};
    test_observe(readings[at_creation][later], "when get_info shows the assertion");
}

static void creation_or_set_info(void)
{
    bool at_creation = takes_at_creation();
    set_info(given.plain, info_with(ASSERT, "system"));
    observe_when_taken(at_creation, assertion_of(given.plain));
}
TEST("kinds", "Q2", creation_or_set_info, {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);
TEST("kinds", "INF-8", creation_or_set_info, {FROM(FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);

static void creation_or_set_view(void)
{
    bool at_creation = takes_at_creation();
    MPI_Info info = info_with(ASSERT, "system");
    note_sent("MPI_File_set_view", info);
    CHECK_OR_END(MPI_File_set_view, given.plain->file, 0, MPI_BYTE, MPI_BYTE, "native", info);
    observe_when_taken(at_creation, assertion_of(given.plain));
}
TEST("kinds", "Q2", creation_or_set_view, {FROM(FIRST_SESSION), OBJECTS(FILE_HANDLE)},
     .reading_if_failed = FAILS);

static void replaced_later(void)
{
    const struct object *object = make(info_with(ASSERT, "mpi:alloc_mem,system"));
    const char *first = assertion_of(object);
    skip_if(!first, "the library does not take the assertion, so there is none to replace");
    set_info(object, info_with(ASSERT, "system"));
    const char *second = assertion_of(object);
    test_observe(same_bytes(second, first)      ? "first-stays"
                 : same_bytes(second, "system") ? "replaced"
                                                : "another-value",
                 "after set_info with a narrower assertion");
}
TEST("kinds", "Q2", replaced_later, {FROM(FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);

static void unsupported_assertion(void)
{
    const char *asserted = assertion_of(make(info_with(ASSERT, "system," UNKNOWN)));
    test_observe(!asserted                                 ? "absent"
                 : same_bytes(asserted, "system," UNKNOWN) ? "echoed"
                                                           : "another-value",
                 "an assertion with an unsupported kind");
}
TEST("kinds", "Q7", unsupported_assertion, {FROM(LAUNCHED_WORLD | FIRST_SESSION), OBJECTS(TYPICAL)},
     .reading_if_failed = FAILS);

/* Echoing alone shows nothing: some libraries return whatever they were given. */
static bool honours(const char *assertion)
{
    const struct object *object = asserting(assertion);
    const char *kinds = kinds_of(object);
    bool narrows = !same_set(kinds, kinds_of(given.origin));
    bool echoes = assertion_of(object);
    bool echoes_anything = assertion_of(asserting("system," UNKNOWN));
    return ranks_or(narrows || (echoes && !echoes_anything));
}

static void kind_of_another_session(void)
{
    skip_if(!honours("system"), "the library does not act on assertions, or echoes all alike");
    const char *own = reference_kinds(given.origin);
    const char *foreign = NULL;
    for (char *const *kind = elements_of(GPU_DEVICE_KINDS ",mpi:win_allocate"); *kind && !foreign;
         kind++)
        if (ranks_or(covers(granted(*kind), *kind) && !covers(own, *kind)))
            foreign = *kind;
    skip_if(!foreign, "this session has every kind that another is granted");
    bool taken = honours(auto_free(formatted("system,%s", foreign)));
    test_observe(taken ? "relative-to-the-library" : "relative-to-the-session",
                 "an assertion of %s, which only another session has", foreign);
}
TEST("kinds", "Q15", kind_of_another_session, {FROM(FIRST_SESSION)}, .reading_if_failed = FAILS);
