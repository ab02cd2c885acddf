/* The syntax of values, and which spellings a library takes for the same. */
#include "cases/kinds/probe.h"

#include <ctype.h>
#include <string.h>

static const struct value proper_requests[] = {
    {"restrictors", "mpi:win_allocate:alloc_mem:win_allocate_shared"},
    {"unknown-first", UNKNOWN ",system"},
    {"unknown-last", "system," UNKNOWN},
    {"devices", "cuda:device,rocm:device,level_zero:device"},
    {0},
};

static const char *reply(const struct probe *p)
{
    return reference_kinds(p->value ? session_with(info_with(KINDS, p->value)) : p->origin);
}

static void well_formed(const struct probe *p)
{
    const char *kinds = reply(p);
    expect(kinds_are_well_formed(kinds), "the reply %s has an empty element, name or restrictor",
           shown(kinds));
}
RULE("SYN-1", well_formed, WORLDS | LAUNCHED_UNKNOWN | LAUNCHED_GPU | LONE_SESSION);
RULE("SYN-1", well_formed, SESSION, .values = proper_requests);

static void no_inner_space(const struct probe *p)
{
    const char *kinds = reply(p);
    expect(!kinds_have_inner_space(kinds), "the reply %s has white space inside an element",
           shown(kinds));
}
RULE("SYN-3", no_inner_space, WORLDS);
RULE("SYN-3", no_inner_space, SESSION,
     .values = VALUES({"restrictors", "mpi:win_allocate:alloc_mem"}));

static void spaces_in_request(const struct probe *p)
{
    const char *wanted = granted_or_skip(kept(replaced(p->value, " ", "")));
    const char *kinds = granted(p->value);
    for (char *const *element = elements_of(p->value); *element; element++)
        expect(lists(kinds, *element) || !lists(wanted, *element),
               "the reply %s has lost %s; without the spaces it is %s", shown(kinds), *element,
               shown(wanted));
}
RULE("SYN-2", spaces_in_request, SESSION,
     .values = VALUES({"after-comma", "system, mpi:alloc_mem"},
                      {"before-comma", "mpi:alloc_mem ,system"}, {"leading", " mpi:alloc_mem"},
                      {"trailing", "mpi:alloc_mem "}));

static void spaces_in_assertion(const struct probe *p)
{
    const struct object *tight = make(p, info_with(ASSERT, "system,mpi:alloc_mem"));
    const struct object *spaced = make(p, info_with(ASSERT, "system, mpi:alloc_mem"));
    const char *wanted = kinds_of(tight);
    const char *kinds = kinds_of(spaced);
    expect(same_set(kinds, wanted), "the kinds are %s; without the space they are %s", shown(kinds),
           shown(wanted));
    bool taken_tight = assertion_of(tight);
    expect(assertion_of(spaced) || !taken_tight, "the assertion is taken only without the space");
}
RULE("SYN-2", spaces_in_assertion, LAUNCHED_WORLD | FIRST_SESSION, TYPICAL);

static void elements_stand_alone(const struct probe *p)
{
    const char *kinds = granted(p->value);
    for (char *const *element = elements_of(p->value); *element; element++) {
        bool listed_alone = lists(granted_or_skip(*element), *element);
        expect(lists(kinds, *element) || !listed_alone,
               "the reply %s has lost %s, which is granted on its own", shown(kinds), *element);
    }
}
RULE("SYN-4", elements_stand_alone, SESSION,
     .values = VALUES({"other-restrictor", "mpi:alloc_mem,mpi:win_allocate"},
                      {"bare-first", "mpi,mpi:win_allocate"}, {"bare-last", "mpi:win_allocate,mpi"},
                      {"fewer-restrictors", "mpi:alloc_mem:win_allocate,mpi:alloc_mem"},
                      {"cuda", "cuda:device,cuda,cuda:host"},
                      {"rocm", "rocm:device,rocm,rocm:host"}));

static void empty_request(const struct probe *p)
{
    (void)p;
    granted("");
}
DEFINITION("SYN-6", empty_request, SESSION);

/* A window over memory would break an assertion of no kinds. */
static void empty_assertion(const struct probe *p)
{
    const char *asserted = assertion_of(make(p, info_with(ASSERT, "")));
    expect(!asserted || !*asserted, "the assertion is %s; expected \"\" or no such key",
           shown(asserted));
}
DEFINITION("SYN-6", empty_assertion, FIRST_SESSION, COMMUNICATOR | TYPICAL);

static void empty_reply(const struct probe *p)
{
    const char *by_default = kinds_of(p->origin);
    MPI_Info info = info_with(NULL, NULL);
    if (ranks_or(MPI_Info_set(info, KINDS, "") != MPI_SUCCESS)) {
        trial_observe("refused-by-MPI_Info_set", "the empty string is not taken as a value");
        return;
    }
    const char *kinds = kinds_of(session_with(info));
    trial_observe(!kinds                        ? "no-key"
                  : !*kinds                     ? "empty"
                  : same_set(kinds, by_default) ? "the-defaults"
                                                : "another-value",
                  "the reply to an empty request");
}
READING("Q10", empty_reply, SESSION);

static void letter_case(const struct probe *p)
{
    char *lower = kept(formatted("%s", p->value));
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    skip_if(!covers(granted(lower), lower), "the library does not report %s", lower);
    bool listed_anyway = lists(granted(UNKNOWN), lower);
    const char *kinds = granted(p->value);
    trial_observe(lists(kinds, p->value) ? "echoed"
                  : !lists(kinds, lower) ? "dropped"
                  : listed_anyway        ? "lower-case-is-there-anyway"
                                         : "answered-in-lower-case",
                  "the reply to %s", p->value);
}
READING("Q4", letter_case, SESSION,
        .values = VALUES({"SYSTEM", "SYSTEM"}, {"MPI:ALLOC_MEM", "MPI:ALLOC_MEM"},
                         {"mpi:Alloc_Mem", "mpi:Alloc_Mem"}, {"CUDA:DEVICE", "CUDA:DEVICE"},
                         {"ROCM:DEVICE", "ROCM:DEVICE"}));

static const struct value restrictor_lists[] = {
    {"mpi", "mpi:alloc_mem,mpi:win_allocate,mpi:win_allocate_shared"},
    {"cuda", "cuda:device,cuda:host,cuda:managed"},
    {"rocm", "rocm:device,rocm:host,rocm:managed"},
    {0},
};

static const char *bare_kind(const char *element)
{
    return kept(formatted("%.*s", (int)strcspn(element, ":"), element));
}

/* `readings` is by whether the reply has the bare kind, then the restrictors. */
static void observe_forms(const struct probe *p, const char *request,
                          const char *const readings[2][2])
{
    const char *kinds = granted(request);
    trial_observe(readings[lists(kinds, bare_kind(p->value))][lists(kinds, p->value)],
                  "the reply to %s", request);
}

static void bare_request(const struct probe *p)
{
    static const char *const readings[2][2] = {{"not-granted", "expanded"},
                                               {"as-written", "restrictors-added"}};
    observe_forms(p, bare_kind(p->value), readings);
}
READING("Q5", bare_request, SESSION, .values = restrictor_lists);

static void restrictors_request(const struct probe *p)
{
    static const char *const readings[2][2] = {{"not-granted", "as-written"},
                                               {"collapsed", "bare-form-added"}};
    observe_forms(p, p->value, readings);
}
READING("Q5", restrictors_request, SESSION, .values = restrictor_lists);

static void repeated_element(const struct probe *p)
{
    (void)p;
    const char *kinds = granted("mpi:alloc_mem,mpi:alloc_mem");
    int count = 0;
    for (char *const *element = elements_of(kinds ? kinds : ""); *element; element++)
        count += strcmp(*element, "mpi:alloc_mem") == 0;
    trial_observe(count == 0   ? "dropped"
                  : count == 1 ? "once"
                               : "repeated",
                  "an element that was requested twice");
}
READING("SYN-4", repeated_element, SESSION);

static void two_restrictors(const struct probe *p)
{
    const char *kinds = granted(p->value);
    bool first = lists(kinds, "mpi:win_allocate");
    trial_observe(lists(kinds, p->value)                   ? "echoed"
                  : first && lists(kinds, "mpi:alloc_mem") ? "split-into-a-union"
                  : first                                  ? "cut-to-the-first"
                                                           : "dropped",
                  "the reply to %s", p->value);
}
READING("Q12", two_restrictors, SESSION,
        .values = VALUES({"both-known", "mpi:win_allocate:alloc_mem"},
                         {"one-unknown", "mpi:win_allocate:" UNKNOWN}));
