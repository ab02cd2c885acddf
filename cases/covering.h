/* Picks few rows of a product of dimensions, so that every pair of values is in some row. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COVER_MAX_DIMENSIONS 32
#define COVER_MAX_VALUES 96
#define COVER_UNSET 0xff

struct row {
    unsigned char at[COVER_MAX_DIMENSIONS]; /* the index of each dimension's value */
    long long numbers[2]; /* for values of the first two that no table has; the search keeps them */
};

struct rows {
    struct row *items;
    size_t count;
};

/* Adds a row unless it is there. */
void rows_add(struct rows *rows, struct row row);

struct cover_value {
    unsigned char dimension, index;
    /* The version that added it. Rows for one version use no later value, so old rows stay. */
    unsigned char since;
    bool in_triples; /* every triple of such values is covered too */
    /* It hides what other values would show, as a count of 0 does, so a row with it counts only
     * for the pairs that it is part of. */
    bool masks;
};

struct cover_problem {
    struct cover_value values[COVER_MAX_VALUES]; /* by dimension, the preferred value first */
    int value_count;
    struct row defaults; /* for dimensions with no choice */
    /* Whether a row, in which some dimensions may be COVER_UNSET, breaks no rule. */
    bool (*allowed)(const struct row *row, const void *context);
    const void *context;
};

void cover_offer(struct cover_problem *problem, struct cover_value value);

/* Adds rows to those that are there. The result depends on nothing but the arguments. */
void cover(const struct cover_problem *problem, struct rows *rows);
