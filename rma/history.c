#include "history.h"

#include "harness/base/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* What an event must see at the least, from its origin's own updates. */
static int64_t least_seen(const struct history *history, size_t at)
{
    const struct event *event = &history->events[at];
    return (at ? event[-1].seen + event[-1].adds : 0) + event->added_before;
}

static int64_t total_of(const struct history *histories, size_t origins)
{
    int64_t total = 0;
    for (size_t origin = 0; origin < origins; origin++)
        for (size_t at = 0; at < histories[origin].count; at++)
            total += histories[origin].events[at].added_before + histories[origin].events[at].adds;
    return total;
}

/* `holders` has for each ticket 0, or one more than the origin that got it. */
static char *fault_of(const struct history *history, size_t origin, int64_t total,
                      unsigned char *holders)
{
    for (size_t at = 0; at < history->count; at++) {
        const struct event *event = &history->events[at];
        if (event->seen < 0 || event->seen > total - event->adds)
            return formatted("origin %zu fetched %" PRId64 ", but the updates add up to %" PRId64,
                             origin, event->seen, total);
        if (event->seen < least_seen(history, at))
            return formatted("origin %zu fetched %" PRId64
                             " when its own updates had made it at least %" PRId64,
                             origin, event->seen, least_seen(history, at));
        if (event->adds && holders[event->seen])
            return formatted("origins %d and %zu both got ticket %" PRId64,
                             holders[event->seen] - 1, origin, event->seen);
        if (event->adds)
            holders[event->seen] = (unsigned char)(origin + 1);
    }
    return NULL;
}

char *history_fault(const struct history *histories, size_t origins, int64_t final)
{
    int64_t total = total_of(histories, origins);
    unsigned char *holders = must_allocate((size_t)total);
    char *fault = NULL;
    for (size_t origin = 0; origin < origins && !fault; origin++)
        fault = fault_of(&histories[origin], origin, total, holders);
    free(holders);
    if (!fault && final != total)
        fault = formatted("the counter ended at %" PRId64 ", but the updates add up to %" PRId64,
                          final, total);
    return fault;
}

size_t history_overlap(const struct history *history)
{
    size_t overlap = 0;
    for (size_t at = 1; at < history->count; at++)
        overlap +=
            history->events[at].follows && history->events[at].seen > least_seen(history, at);
    return overlap;
}
