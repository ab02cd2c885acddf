#include "rma/history.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

#define ORIGINS 3
#define TURNS 12

struct contention {
    struct event events[ORIGINS][TURNS];
    struct history histories[ORIGINS];
    int64_t counter;
    size_t overlap;
};

/* Origins take atomic turns in a random order. */
static void play(struct contention *c)
{
    memset(c, 0, sizeof *c);
    int64_t left_at[ORIGINS] = {0};
    for (int left = ORIGINS * TURNS; left > 0;) {
        unsigned origin = random_below(ORIGINS);
        struct history *history = &c->histories[origin];
        if (history->count == TURNS)
            continue;
        struct event event = {0, (int32_t)random_below(3), random_below(4) > 0, history->count > 0};
        c->overlap += event.follows && c->counter != left_at[origin];
        event.seen = c->counter + event.added_before;
        left_at[origin] = c->counter = event.seen + event.adds;
        history->events = c->events[origin];
        history->events[history->count++] = event;
        left--;
    }
}

static bool is_faulted(const struct contention *c, int64_t final)
{
    char *fault = history_fault(c->histories, ORIGINS, final);
    bool found = fault != NULL;
    free(fault);
    return found;
}

TEST(every_serial_order_passes_and_its_overlap_is_counted)
{
    for (int round = 0; round < 2000; round++) {
        struct contention c;
        play(&c);
        EXPECT(!is_faulted(&c, c.counter));
        size_t overlap = 0;
        for (size_t origin = 0; origin < ORIGINS; origin++)
            overlap += history_overlap(&c.histories[origin]);
        EXPECT_EQUAL(overlap, c.overlap);
    }
}

TEST(a_lost_update_a_repeated_ticket_and_a_wild_value_are_found)
{
    for (int round = 0; round < 2000; round++) {
        struct contention c;
        play(&c);
        EXPECT(is_faulted(&c, c.counter - 1));
        struct event *victim = &c.events[0][random_below(TURNS)];
        const struct event *other = &c.events[1][random_below(TURNS)];
        victim->seen = victim->adds && other->adds ? other->seen : random_below(2) ? -1 : INT64_MAX;
        EXPECT(is_faulted(&c, c.counter));
    }
}

TEST(a_fetch_must_see_its_origins_own_updates)
{
    struct event events[] = {{0, 0, true}, {2, 2, false, true}};
    char *fault = history_fault(&(struct history){events, 2}, 1, 3);
    EXPECT_TEXT(fault, "origin 0 fetched 2 when its own updates had made it at least 3");
    free(fault);
}

TEST(turns_across_a_pause_are_no_overlap)
{
    struct event events[] = {{0, 0, true}, {5, 0, true, false}, {6, 0, true, true}};
    EXPECT_EQUAL(history_overlap(&(struct history){events, 3}), 0);
}
