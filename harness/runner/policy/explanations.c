/* The three rules by which a case is `explained`; docs/architecture.md has them in words. */
#include "explanations.h"

#include "kinds/grammar.h"

#include <stdlib.h>
#include <string.h>

#define MAX_EXPERIMENTS_PER_CELL 3

struct known_case {
    const struct case_entry *entry;
    /* The case that showed its failure, which may be itself. NULL if it is not known to fail. */
    const struct case_entry *shown_by;
    bool ends_job, passed;
    bool fails_alone;     /* its features failed in each of their leading cases */
    bool held_such_value; /* it was skipped for that reason */
    enum outcome outcome;
    bool blocked;
    struct known_case *next_in_cell;
};

struct explanations {
    const struct catalogue *catalogue;
    struct known_case *cases;
    struct known_case **first_of_cell;
    skip_function *skip;
    void *context;
};

static struct known_case *first_beside(const struct explanations *all, const struct known_case *one)
{
    return all->first_of_cell[one->entry->cell->index];
}

static void draw_conclusions(struct explanations *all, struct known_case *failed);

/* NOLINTBEGIN(misc-no-recursion): an explained case stands for a failure in its turn. */
static bool explain(struct explanations *all, struct known_case *one, const struct known_case *by)
{
    /* A failure that is allowed must not excuse a case that is required. */
    if (one->entry->is_named || (by->shown_by->optional && !one->entry->optional) ||
        !all->skip(all->context, one->entry, by->shown_by))
        return false;
    one->shown_by = by->shown_by;
    one->ends_job = by->ends_job;
    draw_conclusions(all, one);
    return true;
}

/* If all corners end their job in one way, nothing else in the cell is worth a launch. */
static void explain_by_corners(struct explanations *all, const struct known_case *corner)
{
    unsigned alike = 0;
    for (struct known_case *one = first_beside(all, corner); one; one = one->next_in_cell)
        alike += is_corner(one->entry) && one->ends_job && one->outcome == corner->outcome &&
                 one->blocked == corner->blocked;
    if (alike < corner->entry->cell->corners)
        return;
    for (struct known_case *one = first_beside(all, corner); one; one = one->next_in_cell)
        explain(all, one, corner);
}

/* If a plain case ends its job, the cases that add something to it would too. */
static void explain_by_base(struct explanations *all, const struct known_case *base)
{
    for (struct known_case *one = first_beside(all, base); one; one = one->next_in_cell)
        if (one->entry->base == base->entry->place_in_cell)
            explain(all, one, base);
}

/* If a value fails wherever it is tried alone, so would the combinations that hold it. */
static void explain_by_value(struct explanations *all, struct known_case *failed)
{
    const char *values = failed->entry->features;
    for (struct known_case *one = first_beside(all, failed); one; one = one->next_in_cell)
        if (one->entry->leads && strcmp(one->entry->features, values) == 0 && !one->shown_by)
            return;
    failed->fails_alone = true;
    for (struct known_case *one = first_beside(all, failed); one; one = one->next_in_cell)
        if (!one->shown_by && strstr(one->entry->features, values) &&
            kinds_list(one->entry->features, values))
            one->held_such_value = explain(all, one, failed);
}

static void draw_conclusions(struct explanations *all, struct known_case *failed)
{
    if (failed->ends_job && is_corner(failed->entry))
        explain_by_corners(all, failed);
    if (failed->ends_job && failed->entry->tier == TIER_EVERYDAY)
        explain_by_base(all, failed);
    if (failed->entry->leads && *failed->entry->features)
        explain_by_value(all, failed);
}
/* NOLINTEND(misc-no-recursion) */

void explanations_take(struct explanations *all, const struct attempt *attempt)
{
    struct known_case *one = &all->cases[attempt->step.entry - all->catalogue->entries];
    const struct verdict *verdict = &attempt->verdict;
    one->passed = verdict->outcome == OUTCOME_PASS;
    one->outcome = verdict->outcome;
    one->blocked = *verdict->blocked_by;
    one->ends_job = attempt->ended_job;
    /* A prerequisite that is merely refused costs nothing, and says nothing about a value. */
    if (one->entry->tier == TIER_NONE ||
        !(one->ends_job || (is_failure(verdict->outcome) && !one->blocked)))
        return;
    one->shown_by = one->entry;
    draw_conclusions(all, one);
}

/* Adds "~LABEL" for each of the values that `kept` lacks. */
static void add_resets(struct text *id, const char *values, const char *kept)
{
    for (char *value; (value = kinds_next(&values)); free(value))
        if (!kinds_list(kept, value))
            text_printf(id, "~%.*s", (int)strcspn(value, "="), value);
}

static void add_follow_up(struct words *ids, const struct case_entry *entry, const char *values,
                          const char *kept)
{
    struct text id = {0};
    text_add(&id, entry->id);
    add_resets(&id, values, kept);
    words_take(ids, text_take(&id));
}

/* Those of its values that fail alone. The caller frees it. */
static char *failing_values(const struct explanations *all, const struct known_case *of)
{
    struct text values = {0};
    for (struct known_case *one = first_beside(all, of); one; one = one->next_in_cell)
        if (one->fails_alone && kinds_list(of->entry->features, one->entry->features))
            text_printf(&values, "%s%s", values.length ? "," : "", one->entry->features);
    return text_take(&values);
}

/* The same case with no feature, and with each alone, shows which of them is to blame. */
static void add_experiments(struct words *ids, const struct case_entry *entry)
{
    add_follow_up(ids, entry, entry->features, "");
    const char *rest = entry->features;
    for (char *value; (value = kinds_next(&rest)); free(value))
        add_follow_up(ids, entry, entry->features, value);
}

static bool has_leading_failure(const struct explanations *all, const struct known_case *of)
{
    for (struct known_case *one = first_beside(all, of); one; one = one->next_in_cell)
        if (one->entry->leads && one->shown_by && *one->entry->features &&
            kinds_list(of->entry->features, one->entry->features))
            return true;
    return false;
}

static void follow_up_cell(const struct explanations *all, const struct known_case *first,
                           struct words *ids)
{
    /* Where no corner works, nothing that is added to one would. */
    bool a_corner_works = false;
    for (const struct known_case *one = first; one; one = one->next_in_cell)
        a_corner_works |= is_corner(one->entry) && one->passed;
    unsigned experiments = 0;
    for (const struct known_case *one = first; one && a_corner_works; one = one->next_in_cell) {
        const struct case_entry *entry = one->entry;
        if (entry->leads || entry->is_named || !*entry->features)
            continue;
        if (one->held_such_value && entry->tier == TIER_COMBINATION) {
            char *values = failing_values(all, one);
            add_follow_up(ids, entry, values, "");
            free(values);
        } else if (one->shown_by == entry && experiments < MAX_EXPERIMENTS_PER_CELL &&
                   !has_leading_failure(all, one)) {
            add_experiments(ids, entry);
            experiments++;
        }
    }
}

struct words explanations_follow_ups(const struct explanations *all)
{
    struct words ids = {0};
    for (size_t cell = 0; cell < all->catalogue->cell_count; cell++)
        follow_up_cell(all, all->first_of_cell[cell], &ids);
    return ids;
}

struct explanations *explanations_create(const struct catalogue *catalogue, skip_function *skip,
                                         void *context)
{
    struct explanations *all = must_allocate(sizeof *all);
    *all =
        (struct explanations){catalogue, must_allocate(catalogue->count * sizeof *all->cases),
                              must_allocate(catalogue->cell_count * sizeof(void *)), skip, context};
    for (size_t i = catalogue->count; i-- > 0;) {
        struct known_case **first = &all->first_of_cell[catalogue->entries[i].cell->index];
        all->cases[i] = (struct known_case){&catalogue->entries[i], .next_in_cell = *first};
        *first = &all->cases[i];
    }
    return all;
}

void explanations_free(struct explanations *all)
{
    free(all->cases);
    free(all->first_of_cell);
    free(all);
}
