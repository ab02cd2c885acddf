/* The two keys in the info of MPI_Comm_spawn and MPI_Comm_spawn_multiple. Both may be ignored. */
#include "cases/kinds/spawn.h"

#include <string.h>

static void expect_granted_or_ignored(enum experiment experiment, enum place place,
                                      const char *request)
{
    const char *unasked = after_spawn(NO_KEYS, CHILD_WORLD, KINDS);
    const char *kinds = after_spawn(experiment, place, KINDS);
    if (same_set(kinds, unasked) && !lists(kinds, request))
        trial_observe("ignored", "the child has what it has without the key");
    else
        expect(covers(kinds, request),
               "the key changed the child's kinds to %s; expected support for %s", shown(kinds),
               request);
}

static void child_gets_request(const struct probe *p)
{
    (void)p;
    expect_granted_or_ignored(REQUEST_AT_ROOT, CHILD_WORLD, CHILD_REQUEST);
}
RULE("REQ-5", child_gets_request, SPAWNING_WORLD);

static void children_get_requests(const struct probe *p)
{
    (void)p;
    expect_granted_or_ignored(MULTIPLE_REQUESTS, CHILD_WORLD, CHILD_REQUEST);
    expect_granted_or_ignored(MULTIPLE_REQUESTS, SECOND_CHILD_WORLD, SECOND_CHILD_REQUEST);
}
RULE("REQ-5", children_get_requests, SPAWNING_WORLD);

static const struct value places[] = {
    {"parents-intercomm", "0"}, {"child-world", "1"}, {"child-parent-comm", "2"}, {0}};

static enum place place_of(const struct probe *p)
{
    return (enum place)(p->value[0] - '0');
}

static void spawned_has_key(const struct probe *p)
{
    expect(after_spawn(NO_KEYS, place_of(p), KINDS),
           "a communicator made by MPI_Comm_spawn has no " KINDS);
}
RULE("OBJ-1", spawned_has_key, SPAWNING_WORLD, .values = places);

static void intercomm_inherits(const struct probe *p)
{
    const char *wanted = reference_kinds(p->origin);
    skip_if(!after_spawn(NO_KEYS, PARENTS_INTERCOMM, KINDS), "MPI_Comm_spawn gives no " KINDS);
    const enum experiment unasserted[] = {NO_KEYS, REQUEST_AT_ROOT, MULTIPLE_REQUESTS};
    for (size_t i = 0; i < LENGTH(unasserted); i++) {
        const char *kinds = after_spawn(unasserted[i], PARENTS_INTERCOMM, KINDS);
        expect(
            same_set(kinds, wanted),
            "the parents' intercommunicator reports %s; expected %s as on MPI_COMM_WORLD" ERRATUM,
            shown(kinds), shown(wanted));
    }
}
RULE("OBJ-2", intercomm_inherits, SPAWNING_WORLD);

static void echo_after_spawn(const struct probe *p)
{
    const enum experiment asserting_ones[] = {ASSERTION_AT_ROOT, MULTIPLE_ASSERTIONS};
    for (size_t i = 0; i < LENGTH(asserting_ones); i++) {
        const char *asserted = after_spawn(asserting_ones[i], place_of(p), ASSERT);
        if (!asserted)
            trial_observe("ignored", "the library does not take the assertion");
        expect(!asserted || same_bytes(asserted, CHILD_ASSERTION),
               ASSERT " is %s; expected \"" CHILD_ASSERTION "\" or no such key", shown(asserted));
    }
}
RULE("AS-3", echo_after_spawn, SPAWNING_WORLD, .values = places);

static bool changes(enum experiment experiment, enum place place, const char *key)
{
    const char *unasked = after_spawn(NO_KEYS, place, key);
    return !same_set(after_spawn(experiment, place, key), unasked);
}

static void observe_reach(const struct probe *p, enum experiment experiment, const char *key)
{
    trial_observe(changes(experiment, place_of(p), key) ? "reached" : "not-reached", "%s", key);
}

static void spawn_request(const struct probe *p)
{
    observe_reach(p, REQUEST_AT_ROOT, KINDS);
}
READING("Q3", spawn_request, SPAWNING_WORLD, .values = places);

static void spawn_assertion(const struct probe *p)
{
    observe_reach(p, ASSERTION_AT_ROOT, ASSERT);
}
READING("Q3", spawn_assertion, SPAWNING_WORLD, .values = places);

static void spawn_multiple_request(const struct probe *p)
{
    observe_reach(p, MULTIPLE_REQUESTS, KINDS);
}
READING("Q3", spawn_multiple_request, SPAWNING_WORLD, .values = places);

static void spawn_multiple_assertion(const struct probe *p)
{
    observe_reach(p, MULTIPLE_ASSERTIONS, ASSERT);
}
READING("Q3", spawn_multiple_assertion, SPAWNING_WORLD, .values = places);

static void info_of_other_rank(const struct probe *p)
{
    (void)p;
    bool used = changes(BOTH_ON_OTHER_RANK, CHILD_WORLD, KINDS);
    used |= changes(BOTH_ON_OTHER_RANK, PARENTS_INTERCOMM, ASSERT);
    trial_observe(ranks_or(used) ? "each-rank-counts" : "not-used",
                  "both keys, given only on a rank that is not the root");
}
READING("Q3", info_of_other_rank, SPAWNING_WORLD);
