/* mpi_assert_memory_alloc_kinds. A library may ignore it, so most rules pass with a reading. */
#include "cases/kinds/transfer.h"

static void expect_own_or_none(const struct object *object, const char *given)
{
    const char *asserted = assertion_of(object);
    if (!asserted)
        trial_observe("ignored", "the library does not take the assertion");
    else
        expect(same_bytes(asserted, given), "%s has " ASSERT " %s; expected %s or no such key",
               object->name, shown(asserted), shown(given));
}

static void data_arrives(const struct probe *p)
{
    move_data(p, make(p, info_with(ASSERT, "system")), "system");
}
RULE("AS-1", data_arrives, BOTH_MODELS, COMMUNICATOR | TAKES_INFO);
RULE("AS-6", data_arrives, BOTH_MODELS, TAKES_MEMORY);
RULE("AS-8", data_arrives, BOTH_MODELS, FILE_HANDLE);

/* The window's own memory is of none of the asserted kinds. */
static void spares_window_memory(const struct probe *p)
{
    const char *kind = p->trial->memory;
    const struct object *session = session_with(info_with(KINDS, kind));
    skip_if(!covers(kinds_of(session), kind), "the library does not report %s", kind);
    MPI_Comm comm = communicator_of(session);
    trial_begin_prerequisite("MPI_Put");
    move_data(p, make_from(p->constructor, comm, MPI_INFO_NULL), kind);
    end_if_failed(trial_end_prerequisite());
    move_data(p, make_from(p->constructor, comm, info_with(ASSERT, kind)), kind);
}
RULE("AS-7", spares_window_memory, WORLD, ALLOCATES, .memories = "system,cuda:device,rocm:device");

static void expect_not_narrowed(const struct probe *p, const struct object *object)
{
    const char *wanted = reference_kinds(p->plain);
    const char *kinds = kinds_of(object);
    expect(same_set(kinds, wanted),
           "%s reports %s; expected %s, as an assertion with an unsupported kind is ignored",
           object->name, shown(kinds), shown(wanted));
}

static void unsupported_at_creation(const struct probe *p)
{
    expect_not_narrowed(p, make(p, info_with(ASSERT, "system," UNKNOWN)));
}
RULE("AS-2", unsupported_at_creation, BOTH_MODELS, TAKES_INFO);

static void unsupported_later(const struct probe *p)
{
    const struct object *object = make(p, MPI_INFO_NULL);
    set_info(object, info_with(ASSERT, UNKNOWN ",system"));
    expect_not_narrowed(p, object);
}
RULE("AS-2", unsupported_later, BOTH_MODELS, TYPICAL);

static const struct value assertions[] = {
    {"system", "system"},
    {"reordered", "mpi:alloc_mem,system"},
    {"repeated", "system,system"},
    {"unsupported", "system," UNKNOWN},
    {0},
};

static void echo_at_creation(const struct probe *p)
{
    expect_own_or_none(make(p, info_with(ASSERT, p->value)), p->value);
}
RULE("AS-3", echo_at_creation, LAUNCHED_WORLD | FIRST_SESSION, TAKES_INFO, .values = assertions);

static void echo_later(const struct probe *p)
{
    set_info(p->plain, info_with(ASSERT, p->value));
    expect_own_or_none(p->plain, p->value);
}
RULE("AS-3", echo_later, LAUNCHED_WORLD | FIRST_SESSION, TYPICAL, .values = assertions);

static void narrowing(const struct probe *p)
{
    const char *full = reference_kinds(p->plain);
    const char *kinds = kinds_of(make(p, info_with(ASSERT, "system")));
    trial_observe(same_set(kinds, full)       ? "unchanged"
                  : same_set(kinds, "system") ? "narrowed"
                                              : "another-value",
                  "the kinds after asserting system");
}
READING("AS-4", narrowing, LAUNCHED_WORLD | FIRST_SESSION, TYPICAL);

static const char *own_assertion(const struct probe *p)
{
    return p->rank == 0 ? "system" : "mpi:alloc_mem,system";
}

static void each_rank_its_own(const struct probe *p)
{
    const struct object *object = make(p, info_with(ASSERT, own_assertion(p)));
    expect_own_or_none(object, own_assertion(p));
    move_data(p, object, "system");
}
RULE("AS-5", each_rank_its_own, LAUNCHED_WORLD | FIRST_SESSION, TAKES_INFO);

static void different_assertions(const struct probe *p)
{
    const struct object *object = make(p, info_with(ASSERT, own_assertion(p)));
    const char *own = assertion_of(object);
    const char *other = from_other_rank("the same call with \"mpi:alloc_mem,system\"", ASSERT, own);
    move_data(p, object, "system");
    trial_observe(!own && !other           ? "assertion-ignored"
                  : same_bytes(own, other) ? "ranks-agree"
                                           : "ranks-may-differ",
                  "communication worked");
}
READING("Q11", different_assertions, FIRST_SESSION, TYPICAL);

static bool takes_at_creation(const struct probe *p)
{
    return assertion_of(make(p, info_with(ASSERT, "system")));
}

static void observe_when_taken(bool at_creation, bool later)
{
    static const char *const readings[2][2] = {{"never", "later-only"},
                                               {"at-creation-only", "at-creation-and-later"}};
    trial_observe(readings[at_creation][later], "when get_info shows the assertion");
}

static void creation_or_set_info(const struct probe *p)
{
    bool at_creation = takes_at_creation(p);
    set_info(p->plain, info_with(ASSERT, "system"));
    observe_when_taken(at_creation, assertion_of(p->plain));
}
READING("Q2", creation_or_set_info, LAUNCHED_WORLD | FIRST_SESSION, TYPICAL);
READING("INF-8", creation_or_set_info, FIRST_SESSION, TYPICAL);

static void creation_or_set_view(const struct probe *p)
{
    bool at_creation = takes_at_creation(p);
    MPI_Info info = info_with(ASSERT, "system");
    note_sent("MPI_File_set_view", info);
    SAFE(MPI_File_set_view, p->plain->file, 0, MPI_BYTE, MPI_BYTE, "native", info);
    observe_when_taken(at_creation, assertion_of(p->plain));
}
READING("Q2", creation_or_set_view, FIRST_SESSION, FILE_HANDLE);

static void replaced_later(const struct probe *p)
{
    const struct object *object = make(p, info_with(ASSERT, "mpi:alloc_mem,system"));
    const char *first = assertion_of(object);
    skip_if(!first, "the library does not take the assertion, so there is none to replace");
    set_info(object, info_with(ASSERT, "system"));
    const char *second = assertion_of(object);
    trial_observe(same_bytes(second, first)      ? "first-stays"
                  : same_bytes(second, "system") ? "replaced"
                                                 : "another-value",
                  "after set_info with a narrower assertion");
}
READING("Q2", replaced_later, FIRST_SESSION, TYPICAL);

static void unsupported_assertion(const struct probe *p)
{
    const char *asserted = assertion_of(make(p, info_with(ASSERT, "system," UNKNOWN)));
    trial_observe(!asserted                                 ? "absent"
                  : same_bytes(asserted, "system," UNKNOWN) ? "echoed"
                                                            : "another-value",
                  "an assertion with an unsupported kind");
}
READING("Q7", unsupported_assertion, LAUNCHED_WORLD | FIRST_SESSION, TYPICAL);

/* Echoing alone shows nothing: some libraries return whatever they were given. */
static bool honours(const struct probe *p, const char *assertion)
{
    const struct object *object = asserting(p, assertion);
    const char *kinds = kinds_of(object);
    bool narrows = !same_set(kinds, kinds_of(p->origin));
    bool echoes = assertion_of(object);
    bool echoes_anything = assertion_of(asserting(p, "system," UNKNOWN));
    return ranks_or(narrows || (echoes && !echoes_anything));
}

static void kind_of_another_session(const struct probe *p)
{
    skip_if(!honours(p, "system"), "the library does not act on assertions, or echoes all alike");
    const char *own = reference_kinds(p->origin);
    const char *foreign = NULL;
    for (char *const *kind = elements_of("cuda:device,rocm:device,mpi:win_allocate");
         *kind && !foreign; kind++)
        if (ranks_or(covers(granted(*kind), *kind) && !covers(own, *kind)))
            foreign = *kind;
    skip_if(!foreign, "this session has every kind that another is granted");
    bool taken = honours(p, kept(formatted("system,%s", foreign)));
    trial_observe(taken ? "relative-to-the-library" : "relative-to-the-session",
                  "an assertion of %s, which only another session has", foreign);
}
READING("Q15", kind_of_another_session, FIRST_SESSION);
