/* The two keys in the info of MPI_Comm_spawn and MPI_Comm_spawn_multiple. Both may be ignored. */
#include "cases/kinds/spawn.h"

#include <string.h>

static void check_granted_or_ignored(enum experiment experiment, enum place place,
                                     const char *request)
{
    const char *unasked = after_spawn(NO_KEYS, CHILD_WORLD, KINDS);
    const char *kinds = after_spawn(experiment, place, KINDS);
    if (same_set(kinds, unasked) && !lists(kinds, request))
        test_observe("ignored", "the child has what it has without the key");
    else
        violated_unless(covers(kinds, request),
                        "the key changed the child's kinds to %s; expected support for %s",
                        shown(kinds), request);
}

static void child_gets_request(void)
{
    check_granted_or_ignored(REQUEST_AT_ROOT, CHILD_WORLD, CHILD_REQUEST);
}
TEST("kinds", "REQ-5", child_gets_request, {FROM(SPAWNING_WORLD)});

static void children_get_requests(void)
{
    check_granted_or_ignored(MULTIPLE_REQUESTS, CHILD_WORLD, CHILD_REQUEST);
    check_granted_or_ignored(MULTIPLE_REQUESTS, SECOND_CHILD_WORLD, SECOND_CHILD_REQUEST);
}
TEST("kinds", "REQ-5", children_get_requests, {FROM(SPAWNING_WORLD)});

static const struct value places[] = {
    {"parents-intercomm", "0"}, {"child-world", "1"}, {"child-parent-comm", "2"}, {0}};

static enum place place_of(void)
{
    return (enum place)(given.value[0] - '0');
}

static void spawned_has_key(void)
{
    violated_unless(after_spawn(NO_KEYS, place_of(), KINDS),
                    "a communicator made by MPI_Comm_spawn has no " KINDS);
}
TEST("kinds", "OBJ-1", spawned_has_key, {FROM(SPAWNING_WORLD), VALUES_IN(places)});

static void intercomm_inherits(void)
{
    const char *wanted = reference_kinds(given.origin);
    skip_if(!after_spawn(NO_KEYS, PARENTS_INTERCOMM, KINDS), "MPI_Comm_spawn gives no " KINDS);
    const enum experiment unasserted[] = {NO_KEYS, REQUEST_AT_ROOT, MULTIPLE_REQUESTS};
    for (size_t i = 0; i < LENGTH(unasserted); i++) {
        const char *kinds = after_spawn(unasserted[i], PARENTS_INTERCOMM, KINDS);
        violated_unless(
            same_set(kinds, wanted),
            "the parents' intercommunicator reports %s; expected %s as on MPI_COMM_WORLD" ERRATUM,
            shown(kinds), shown(wanted));
    }
}
TEST("kinds", "OBJ-2", intercomm_inherits, {FROM(SPAWNING_WORLD)});

static void echo_after_spawn(void)
{
    const enum experiment asserting_ones[] = {ASSERTION_AT_ROOT, MULTIPLE_ASSERTIONS};
    for (size_t i = 0; i < LENGTH(asserting_ones); i++) {
        const char *asserted = after_spawn(asserting_ones[i], place_of(), ASSERT);
        if (!asserted)
            test_observe("ignored", "the library does not take the assertion");
        violated_unless(!asserted || same_bytes(asserted, CHILD_ASSERTION),
                        ASSERT " is %s; expected \"" CHILD_ASSERTION "\" or no such key",
                        shown(asserted));
    }
}
TEST("kinds", "AS-3", echo_after_spawn, {FROM(SPAWNING_WORLD), VALUES_IN(places)});

static bool changes(enum experiment experiment, enum place place, const char *key)
{
    const char *unasked = after_spawn(NO_KEYS, place, key);
    return !same_set(after_spawn(experiment, place, key), unasked);
}

static void observe_reach(enum experiment experiment, const char *key)
{
    test_observe(changes(experiment, place_of(), key) ? "reached" : "not-reached", "%s", key);
}

static void spawn_request(void)
{
    observe_reach(REQUEST_AT_ROOT, KINDS);
}
TEST("kinds", "Q3", spawn_request, {FROM(SPAWNING_WORLD), VALUES_IN(places)},
     .reading_if_failed = FAILS);

static void spawn_assertion(void)
{
    observe_reach(ASSERTION_AT_ROOT, ASSERT);
}
TEST("kinds", "Q3", spawn_assertion, {FROM(SPAWNING_WORLD), VALUES_IN(places)},
     .reading_if_failed = FAILS);

static void spawn_multiple_request(void)
{
    observe_reach(MULTIPLE_REQUESTS, KINDS);
}
TEST("kinds", "Q3", spawn_multiple_request, {FROM(SPAWNING_WORLD), VALUES_IN(places)},
     .reading_if_failed = FAILS);

static void spawn_multiple_assertion(void)
{
    observe_reach(MULTIPLE_ASSERTIONS, ASSERT);
}
TEST("kinds", "Q3", spawn_multiple_assertion, {FROM(SPAWNING_WORLD), VALUES_IN(places)},
     .reading_if_failed = FAILS);

static void info_of_other_rank(void)
{
    bool used = changes(BOTH_ON_OTHER_RANK, CHILD_WORLD, KINDS);
    used |= changes(BOTH_ON_OTHER_RANK, PARENTS_INTERCOMM, ASSERT);
    test_observe(ranks_or(used) ? "each-rank-counts" : "not-used",
                 "both keys, given only on a rank that is not the root");
}
TEST("kinds", "Q3", info_of_other_rank, {FROM(SPAWNING_WORLD)}, .reading_if_failed = FAILS);
