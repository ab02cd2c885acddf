#include "cases/covering.h"
#include "tests/expect.h"

#include <stdlib.h>
#include <string.h>

/* Dimensions 0 and 1 may not both have their value 1. */
static bool allowed(const struct row *row, const void *context)
{
    (void)context;
    return !(row->at[0] == 1 && row->at[1] == 1);
}

/* The last value is of a later version, and may be the first choice of a new dimension. */
static struct cover_problem random_problem(void)
{
    struct cover_problem problem = {.allowed = allowed};
    unsigned dimensions = 3 + random_below(5);
    for (unsigned dimension = 0; dimension < dimensions; dimension++) {
        unsigned size = 2 + random_below(4);
        for (unsigned index = 0; index < size; index++)
            problem.values[problem.value_count++] = (struct cover_value){
                (unsigned char)dimension, (unsigned char)index, 0, dimension < 4 && index < 2,
                .masks = dimension == 2 && index == 2};
    }
    problem.values[problem.value_count - 1].since = 1;
    problem.values[problem.value_count - 1].masks = false;
    return problem;
}

static bool is_covered(const struct cover_problem *problem, const struct rows *rows, int a, int b,
                       int c)
{
    const struct cover_value *tuple[] = {&problem->values[a], &problem->values[b],
                                         &problem->values[c]};
    struct row wanted;
    memset(&wanted, COVER_UNSET, sizeof wanted);
    for (int i = 0; i < 3; i++) {
        if (wanted.at[tuple[i]->dimension] != COVER_UNSET &&
            wanted.at[tuple[i]->dimension] != tuple[i]->index)
            return true; /* no row could */
        wanted.at[tuple[i]->dimension] = tuple[i]->index;
    }
    for (size_t r = 0; r < rows->count; r++) {
        const struct row *row = &rows->items[r];
        bool matches = true;
        for (int i = 0; i < 3; i++)
            matches &= row->at[tuple[i]->dimension] == tuple[i]->index;
        for (const struct cover_value *v = problem->values;
             v < problem->values + problem->value_count; v++)
            matches &= !v->masks || row->at[v->dimension] != v->index ||
                       wanted.at[v->dimension] == v->index;
        if (matches)
            return true;
    }
    return !allowed(&wanted, NULL);
}

TEST(every_pair_and_marked_triple_is_in_an_allowed_row_that_does_not_mask_it)
{
    for (int round = 0; round < 60; round++) {
        struct cover_problem problem = random_problem();
        struct rows rows = {0};
        cover(&problem, &rows);
        for (size_t i = 0; i < rows.count; i++)
            EXPECT(allowed(&rows.items[i], NULL));
        const struct cover_value *values = problem.values;
        for (int a = 0; a < problem.value_count; a++)
            for (int b = a + 1; b < problem.value_count; b++)
                for (int c = b; c < problem.value_count; c++)
                    if (c == b ||
                        (values[a].in_triples && values[b].in_triples && values[c].in_triples))
                        EXPECT(is_covered(&problem, &rows, a, b, c));
        EXPECT(rows.count < 70);
        free(rows.items);
    }
}

TEST(a_value_of_a_later_version_changes_no_row)
{
    for (int round = 0; round < 60; round++) {
        struct cover_problem problem = random_problem();
        struct rows before = {0};
        struct rows after = {0};
        cover(&problem, &after);
        problem.value_count--;
        cover(&problem, &before);
        EXPECT(after.count > before.count &&
               memcmp(before.items, after.items, before.count * sizeof(struct row)) == 0);
        free(before.items);
        free(after.items);
    }
}
