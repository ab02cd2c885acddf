#include "covering.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

void rows_add(struct rows *rows, struct row row)
{
    for (size_t i = 0; i < rows->count; i++)
        if (memcmp(&rows->items[i], &row, sizeof row) == 0)
            return;
    rows->items = grown(rows->items, rows->count, sizeof row);
    rows->items[rows->count++] = row;
}

void cover_offer(struct cover_problem *problem, struct cover_value value)
{
    if (problem->value_count == COVER_MAX_VALUES)
        die("more values than COVER_MAX_VALUES");
    problem->values[problem->value_count++] = value;
}

/* The search for the values up to one version. Values are known by their place in `values`. */
struct search {
    const struct cover_problem *problem;
    struct cover_value values[COVER_MAX_VALUES];
    int count;
    struct row blank; /* COVER_UNSET where there is a choice */
    bool *covered;    /* by tuple; a pair is a triple that repeats its last value */
};

/* A row under construction, and the values chosen for it. */
struct draft {
    struct row row;
    int chosen[COVER_MAX_DIMENSIONS];
    int count;
};

static bool *flag(const struct search *search, int a, int b, int c)
{
    int low = a < b ? (a < c ? a : c) : (b < c ? b : c);
    int high = a > b ? (a > c ? a : c) : (b > c ? b : c);
    int middle = b == c ? high : a + b + c - low - high;
    return &search->covered[(low * search->count + middle) * search->count + high];
}

static bool is_triple(const struct search *search, int a, int b, int c)
{
    return search->values[a].in_triples && search->values[b].in_triples &&
           search->values[c].in_triples;
}

static void choose(const struct search *search, struct draft *draft, int value)
{
    draft->row.at[search->values[value].dimension] = search->values[value].index;
    draft->chosen[draft->count++] = value;
}

static void credit(const struct search *search, const struct row *row)
{
    struct draft draft = {.count = 0};
    int masking = 0;
    for (int value = 0; value < search->count; value++) {
        if (row->at[search->values[value].dimension] == search->values[value].index) {
            choose(search, &draft, value);
            masking += search->values[value].masks;
        }
    }
    for (int i = 0; i < draft.count; i++) {
        for (int j = i + 1; j < draft.count; j++) {
            for (int k = j; k < draft.count; k++) {
                int a = draft.chosen[i];
                int b = draft.chosen[j];
                int c = draft.chosen[k];
                if (search->values[a].masks + search->values[b].masks +
                        (k != j && search->values[c].masks) ==
                    masking)
                    *flag(search, a, b, c) = true;
            }
        }
    }
}

/* How many tuples that are still wanted a value would add to the draft. */
static int gain(const struct search *search, const struct draft *draft, int value)
{
    int masking = 0;
    for (int i = 0; i < draft->count; i++)
        masking += search->values[draft->chosen[i]].masks;
    int total = 0;
    for (int i = 0; i < draft->count; i++) {
        for (int j = i; j < draft->count; j++) {
            int b = draft->chosen[i];
            int c = draft->chosen[j];
            if ((i == j || is_triple(search, value, b, c)) &&
                search->values[b].masks + (i != j && search->values[c].masks) == masking)
                total += !*flag(search, value, b, c);
        }
    }
    return total;
}

/* Fills the open dimensions, best value first, and backs out of dead ends. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool complete(const struct search *search, struct draft *draft)
{
    if (!search->problem->allowed(&draft->row, search->problem->context))
        return false;
    int first = 0;
    while (first < search->count && draft->row.at[search->values[first].dimension] != COVER_UNSET)
        first++;
    if (first == search->count)
        return true;

    int gains[COVER_MAX_VALUES] = {0};
    int end = first;
    for (; end < search->count && search->values[end].dimension == search->values[first].dimension;
         end++)
        gains[end] = search->values[end].masks ? -1 : gain(search, draft, end);
    for (;;) {
        int best = first;
        for (int value = first; value < end; value++)
            best = gains[value] > gains[best] ? value : best;
        if (gains[best] < 0)
            return false;
        gains[best] = -1;
        struct draft attempt = *draft;
        choose(search, &attempt, best);
        if (complete(search, &attempt)) {
            *draft = attempt;
            return true;
        }
    }
}

static void cover_tuple(const struct search *search, int a, int b, int c, struct rows *rows)
{
    const struct cover_value *values = search->values;
    if (values[a].dimension == values[b].dimension ||
        (b != c && values[b].dimension == values[c].dimension) || *flag(search, a, b, c))
        return;
    struct draft draft = {.row = search->blank};
    choose(search, &draft, a);
    choose(search, &draft, b);
    if (c != b)
        choose(search, &draft, c);
    if (complete(search, &draft)) {
        rows_add(rows, draft.row);
        credit(search, &draft.row);
    }
}

static void cover_version(const struct cover_problem *problem, int since, struct rows *rows)
{
    int choices[COVER_MAX_DIMENSIONS] = {0};
    for (int i = 0; i < problem->value_count; i++)
        choices[problem->values[i].dimension] += problem->values[i].since <= since;
    struct search search = {.problem = problem, .blank = problem->defaults};
    for (int i = 0; i < problem->value_count; i++) {
        if (problem->values[i].since <= since && choices[problem->values[i].dimension] > 1) {
            search.values[search.count++] = problem->values[i];
            search.blank.at[problem->values[i].dimension] = COVER_UNSET;
        }
    }
    search.covered = must_allocate((size_t)search.count * search.count * search.count);
    for (size_t i = 0; i < rows->count; i++)
        credit(&search, &rows->items[i]);

    for (int a = 0; a < search.count; a++)
        for (int b = a + 1; b < search.count; b++)
            for (int c = b + 1; c < search.count && is_triple(&search, a, b, b); c++)
                if (is_triple(&search, a, b, c))
                    cover_tuple(&search, a, b, c, rows);
    for (int a = 0; a < search.count; a++)
        for (int b = a + 1; b < search.count; b++)
            cover_tuple(&search, a, b, b, rows);
    free(search.covered);
}

void cover(const struct cover_problem *problem, struct rows *rows)
{
    int last = 0;
    for (int i = 0; i < problem->value_count; i++)
        last = problem->values[i].since > last ? problem->values[i].since : last;
    for (int since = 0; since <= last; since++)
        cover_version(problem, since, rows);
}
