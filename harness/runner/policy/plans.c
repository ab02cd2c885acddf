/*
 * Fills jobs with steps. A cell is in one job at a time, and its cases run in a fixed order, so its
 * results do not depend on how many jobs run at once.
 */
#include "state.h"

#include <stdlib.h>
#include <string.h>

/* Far more than a launch is worth, and it bounds the work of planning after each crash. */
#define MAX_STEPS_PER_JOB 50000
/* So many steps take about as long as a launch. */
#define STEPS_WORTH_A_JOB 512U
/* Corners are large, and where a procedure does not work at all each of them may end a job. */
#define CORNERS_WORTH_A_JOB 32U

int compare_turns(const struct case_entry *a, const struct case_entry *b)
{
    /* In a stage, two ranks go first, as the other cases vary those. */
    int order = a->group->runs_alone - b->group->runs_alone;
    order = order ? order : a->stage - b->stage;
    order = order ? order : (a->group->ranks != 2) - (b->group->ranks != 2);
    /* By name, as the groups that a run knows depend on its selection. */
    return order || a->group == b->group ? order : strcmp(a->group->name, b->group->name);
}

/* The next test of a cell or, after all of those, its next host control. NULL if it is done. */
static const struct case_state *next_of(struct cell_state *cell)
{
    while (cell->first && cell->first->stage == DONE)
        cell->first = cell->first->next_in_cell;
    while (cell->first_test && cell->first_test->stage >= CONTROL)
        cell->first_test = cell->first_test->next_in_cell;
    return cell->first_test ? cell->first_test : cell->first;
}

/* What a cell that no job has can do next. It is all in one group. */
struct offer {
    struct cell_state *cell;
    const struct case_state *next;
    const struct case_state *end;    /* of its tests */
    const struct case_state *second; /* a second try, which must go first in its job */
    size_t steps;
};

static struct offer offer_of(struct cell_state *cell, const struct case_state *next)
{
    const struct group *group = next->entry->group;
    struct offer offer = {cell, next, cell->first_test};
    while (offer.end && (offer.end->entry->group == group || offer.end->stage == DONE))
        offer.end = offer.end->next_in_cell;
    for (const struct case_state *state = cell->first; state != offer.end;
         state = state->next_in_cell) {
        if (state->entry->group != group || state->stage == DONE)
            continue;
        offer.steps++;
        if (state->stage != FIRST_TRY && state->stage != CONTROL && !offer.second)
            offer.second = state;
    }
    return offer;
}

/* Host controls that are left wait for other cells' tests, which may bring more of them. */
static int compare_offers(const struct offer *a, const struct offer *b)
{
    const struct group *group = a->next->entry->group;
    const struct group *other = b->next->entry->group;
    int order = group->runs_alone - other->runs_alone;
    order = order ? order : !a->cell->first_test - !b->cell->first_test;
    if (order || (!a->cell->first_test && group == other))
        return order;
    return compare_turns(a->next->entry, b->next->entry);
}

/* Returns the one of the earliest turn, or NULL if there is no offer. */
static const struct offer *collect_offers(struct policy *policy, struct offer *offers,
                                          size_t *count)
{
    const struct offer *earliest = NULL;
    for (size_t i = 0; i < policy->catalogue->cell_count; i++) {
        struct cell_state *cell = &policy->cells[i];
        const struct case_state *next = cell->is_in_a_job ? NULL : next_of(cell);
        if (!next)
            continue;
        struct offer *offer = &offers[(*count)++];
        *offer = offer_of(cell, next);
        if (!earliest || compare_offers(offer, earliest) < 0)
            earliest = offer;
    }
    return earliest;
}

/* Keeps the offers of one turn, and the host controls that are left in its group. */
static size_t keep_turn(struct offer *offers, size_t count, struct offer earliest)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (offers[i].next->entry->group == earliest.next->entry->group &&
            (!offers[i].cell->first_test || compare_offers(&offers[i], &earliest) == 0))
            offers[kept++] = offers[i];
    return kept;
}

/*
 * Into how many jobs to split a turn. A piece is left for each slot that is at a later turn, so a
 * run that is cut short has done the first tiers. Where jobs keep ending, more pieces cost nothing.
 */
static size_t pieces_of(const struct policy *policy, const struct case_entry *turn,
                        const struct offer *offers, size_t count, unsigned free_slots)
{
    size_t slots = free_slots;
    for (const struct slot *slot = policy->slots; slot < policy->slots + MAX_JOBS; slot++)
        slots += slot->step_count && compare_turns(slot->turn, turn) > 0;
    size_t steps = 0;
    for (size_t i = 0; i < count; i++)
        steps += offers[i].steps;
    struct job_count so_far = policy->steps_of_groups[turn->group->index];
    size_t jobs = 1 + so_far.ended;
    size_t per_job = (STEPS_WORTH_A_JOB / jobs + jobs + so_far.survived) / jobs;
    size_t worth = is_corner(turn) ? CORNERS_WORTH_A_JOB : STEPS_WORTH_A_JOB;
    size_t pieces = steps / (per_job < worth ? per_job : worth);
    return turn->group->runs_alone || pieces == 0 ? 1 : pieces < slots ? pieces : slots;
}

/* Keeps one in every so many offers, as neighbouring cells tend to cost alike. */
static size_t keep_piece(struct offer *offers, size_t count, size_t pieces,
                         const struct case_state **second)
{
    size_t kept = 0;
    size_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        if ((offers[i].second && *second) || seen++ % pieces != 0)
            continue;
        *second = *second ? *second : offers[i].second;
        offers[kept++] = offers[i];
    }
    return kept;
}

static void add_steps(struct slot *slot, const struct case_state *state)
{
    for (int again = 0; again <= runs_twice(state); again++) {
        slot->steps = grown(slot->steps, slot->step_count, sizeof *slot->steps);
        slot->steps[slot->step_count++] = (struct step){state->entry, mode_of(state->stage), again};
    }
}

static void add_stage(const struct policy *policy, struct slot *slot, const struct offer *offer,
                      enum stage stage)
{
    size_t limit = policy->settings.isolate ? 1 : MAX_STEPS_PER_JOB;
    for (const struct case_state *state = offer->cell->first;
         state != offer->end && slot->step_count < limit; state = state->next_in_cell)
        if (state->stage == stage && state->entry->group == offer->next->entry->group)
            add_steps(slot, state);
}

/* A host control never follows a test in its job, as the test may be the one that it is to judge.
 */
static void fill(struct policy *policy, struct slot *slot, const struct offer *offers, size_t count,
                 const struct case_state *second)
{
    bool has_tests = false;
    for (size_t i = 0; i < count; i++)
        has_tests |= offers[i].cell->first_test != NULL;
    bool resumes_tests =
        has_tests && slot->job.group == slot->turn->group && !slot->job.runs_controls;
    if (second)
        add_steps(slot, second);
    for (size_t i = 0; i < count && (second ? second->stage >= CONTROL : !resumes_tests); i++)
        add_stage(policy, slot, &offers[i], CONTROL);
    for (size_t i = 0; i < count; i++)
        add_stage(policy, slot, &offers[i], FIRST_TRY);
    for (size_t i = 0; i < slot->step_count; i++)
        policy->cells[slot->steps[i].entry->cell->index].is_in_a_job = true;
}

static bool may_start(const struct policy *policy, const struct group *group)
{
    for (const struct slot *slot = policy->slots; slot < policy->slots + MAX_JOBS; slot++)
        if (slot->step_count && (group->runs_alone || slot->turn->group->runs_alone))
            return false;
    return true;
}

size_t policy_plan(struct policy *policy, unsigned slot_number, unsigned free_slots,
                   const struct step **steps)
{
    struct slot *slot = &policy->slots[slot_number];
    struct offer *offers = must_allocate(policy->catalogue->cell_count * sizeof *offers);
    size_t count = 0;
    const struct offer *earliest = collect_offers(policy, offers, &count);
    if (earliest && may_start(policy, earliest->next->entry->group)) {
        const struct case_state *second = NULL;
        slot->turn = earliest->next->entry;
        count = keep_turn(offers, count, *earliest);
        size_t pieces = pieces_of(policy, slot->turn, offers, count, free_slots);
        count = keep_piece(offers, count, pieces, &second);
        fill(policy, slot, offers, count, second);
    }
    free(offers);
    *steps = slot->steps;
    return slot->step_count;
}

bool policy_has_advanced(const struct policy *policy, unsigned slot)
{
    return policy->slots[slot].has_advanced;
}

void policy_release(struct policy *policy, unsigned slot_number)
{
    struct slot *slot = &policy->slots[slot_number];
    for (size_t i = 0; i < slot->step_count; i++)
        policy->cells[slot->steps[i].entry->cell->index].is_in_a_job = false;
    free(slot->steps);
    *slot = (struct slot){.job = slot->job};
}
