#include "variants.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define SMALL "1"
#define LARGE "16411"
/* Enough for vector instructions and a remainder, and to see few-valued data go wrong. */
#define FOR_OPERATIONS "131"

static unsigned char default_index(enum dimension dimension, unsigned traits)
{
    unsigned char index = 0;
    while (!value_applies(&dimensions[dimension].values[index], traits))
        index++;
    return index;
}

struct row default_row(unsigned traits, const struct allocator *allocator)
{
    struct row row = {0};
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++)
        row.at[dimension] = default_index(dimension, traits);
    row.at[DIM_ELEMENT] = ELEMENT_INT;
    row.at[DIM_OPERATION] = traits & (REDUCES | ACCUMULATES) ? OP_SUM : OP_NONE;
    row.at[DIM_ALLOCATOR] = (unsigned char)(allocator - allocators);
    return row;
}

struct row row_with(struct row row, enum dimension dimension, const char *name, unsigned traits)
{
    const struct value *values = dimensions[dimension].values;
    for (unsigned char i = 0; values[i].name; i++)
        if (value_applies(&values[i], traits) && strcmp(values[i].name, name) == 0)
            row.at[dimension] = i;
    return row;
}

/* Adds a row for each value of a dimension that has one of some coverages. */
static void add_each(struct rows *rows, struct row base, enum dimension dimension, unsigned traits,
                     enum coverage from, enum coverage to)
{
    const struct value *values = dimensions[dimension].values;
    for (unsigned char i = 0; values[i].name; i++) {
        if (!value_applies(&values[i], traits) || values[i].coverage < from ||
            values[i].coverage > to)
            continue;
        struct row row = base;
        row.at[dimension] = i;
        if (value_of(&row, DIM_COUNT)->number > INT_MAX)
            row.at[DIM_ELEMENT] = ELEMENT_UINT8;
        if (!row_is_allowed(&row, traits))
            row = row_with(row, DIM_LOCATION, "origin", traits);
        if (row_is_allowed(&row, traits))
            rows_add(rows, row);
    }
}

static bool allowed_with_traits(const struct row *row, const void *traits)
{
    return row_is_allowed(row, *(const unsigned *)traits);
}

static void add_pairs_and_triples(struct rows *rows, struct row defaults, unsigned traits)
{
    struct cover_problem problem = {
        .defaults = defaults, .allowed = allowed_with_traits, .context = &traits};
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++) {
        const struct value *values = dimensions[dimension].values;
        for (unsigned char i = 0; values[i].name; i++) {
            if (!value_applies(&values[i], traits) || values[i].coverage > TRIPLES)
                continue;
            if (problem.value_count == COVER_MAX_VALUES)
                die("more values than COVER_MAX_VALUES");
            problem.values[problem.value_count++] =
                (struct cover_value){(unsigned char)dimension, i, values[i].since,
                                     values[i].coverage == TRIPLES, values[i].masks};
        }
    }
    cover(&problem, rows);
}

bool takes_pair(unsigned traits, enum operation operation, const struct element *element)
{
    if (traits & COMPARES)
        return operation == OP_NONE && element->group & COMPARABLE;
    if (!(traits & (REDUCES | ACCUMULATES)))
        return operation == OP_NONE && element == &elements[ELEMENT_UINT8];
    if (operation == OP_NONE || (operation == OP_REPLACE && !(traits & ACCUMULATES)) ||
        (operation == OP_NO_OP && !(traits & FETCHES)))
        return false;
    return operations[operation].groups & element->group;
}

/* Every legal pair, or just enough of them to have each operation and each datatype. */
static void add_operations(struct rows *rows, struct row row, unsigned traits, bool every_pair)
{
    bool operation_seen[OP_NONE + 1] = {0};
    for (size_t element = 0; element < element_count; element++) {
        bool element_seen = false;
        for (int operation = 0; operation <= OP_NONE; operation++) {
            if (!takes_pair(traits, operation, &elements[element]) ||
                (!every_pair && element_seen && operation_seen[operation]))
                continue;
            element_seen = operation_seen[operation] = true;
            row.at[DIM_ELEMENT] = (unsigned char)element;
            row.at[DIM_OPERATION] = (unsigned char)operation;
            rows_add(rows, row);
        }
    }
}

static void add_other_allocators(struct rows *rows, struct row row, const char *kind)
{
    for (size_t i = 0; i < allocator_count; i++) {
        row.at[DIM_ALLOCATOR] = (unsigned char)i;
        if (strcmp(allocators[i].kind, kind) == 0)
            rows_add(rows, row);
    }
}

/* A put or get of many blocks can outlast its unlock. That is a race, so one round may miss it. */
static void add_rounds_of_many_blocks(struct rows *rows, struct row row, unsigned traits)
{
    if (traits & NOT_SYSTEM)
        row = row_with(row, DIM_LOCATION, "origin", traits);
    row = row_with(row, DIM_LAYOUT, "vector", traits);
    row = row_with(row, DIM_FLAVOR, "dynamic", traits);
    row = row_with(row, DIM_EPOCH, "lock", traits);
    rows_add(rows, row_with(row, DIM_STRESS, "rounds", traits));
}

static struct variants choose_variants(unsigned traits, const struct allocator *allocator)
{
    struct variants variants = {0};
    struct rows *rows = &variants.rows;
    bool thorough = allocator->on_device || !(traits & NOT_SYSTEM);
    struct row small = row_with(default_row(traits, allocator), DIM_COUNT, SMALL, traits);
    struct row large = row_with(small, DIM_COUNT, LARGE, traits);

    rows_add(rows, small);
    if (thorough) {
        add_each(rows, small, DIM_LOCATION, traits, PAIRS, TRIPLES);
        add_each(rows, small, DIM_IN_PLACE, traits, PAIRS, TRIPLES);
    }
    rows_add(rows, large);
    variants.profile_end[PROFILE_QUICK] = rows->count;

    if (thorough)
        add_pairs_and_triples(rows, small, traits);
    struct row operands = row_with(small, DIM_COUNT, FOR_OPERATIONS, traits);
    add_operations(
        rows, traits & THREE_TO_COMBINE ? row_with(operands, DIM_RANKS, "3", traits) : operands,
        traits, thorough);
    add_other_allocators(rows, large, allocator->kind);
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++)
        add_each(rows, large, dimension, traits, thorough ? ONCE : PAIRS, ONCE);
    if (thorough && traits & WINDOW && !(traits & (ACCUMULATES | ONE_ELEMENT)))
        add_rounds_of_many_blocks(rows, large, traits);
    variants.profile_end[PROFILE_DEFAULT] = rows->count;

    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++)
        add_each(rows, large, dimension, thorough ? traits : traits & ~HUGE, FULL, FULL);
    variants.profile_end[PROFILE_FULL] = rows->count;
    return variants;
}

const struct variants *variants_for(unsigned traits, const struct allocator *allocator)
{
    static struct known {
        struct known *next;
        unsigned traits;
        const struct allocator *allocator;
        struct variants variants;
    } * first;
    if (!(traits & HUGE))
        traits &= ~LARGE_COUNT; /* it makes no difference then, and each launch pays for this */
    for (const struct known *known = first; known; known = known->next)
        if (known->traits == traits && known->allocator == allocator)
            return &known->variants;
    struct known *known = must_allocate(sizeof *known);
    *known = (struct known){first, traits, allocator, choose_variants(traits, allocator)};
    first = known;
    return &known->variants;
}

MPI_Count row_items(const struct row *row)
{
    int width = value_of(row, DIM_LAYOUT)->send->width;
    return (value_of(row, DIM_COUNT)->number + width - 1) / width;
}

static void add_member(struct text *variant, const char *name, const char *value, bool numeric)
{
    text_add(variant, variant->length ? ", \"" : "\"");
    text_add(variant, name);
    text_add(variant, numeric ? "\": " : "\": \"");
    text_add(variant, value);
    text_add(variant, numeric ? "" : "\"");
}

static void add_token(struct text *id, const char *label, const char *value)
{
    text_add(id, ",");
    if (label) {
        text_add(id, label);
        text_add(id, "=");
    }
    text_add(id, value);
}

static bool has_choice(enum dimension dimension, unsigned traits)
{
    int choices = 0;
    for (const struct value *value = dimensions[dimension].values; value->name; value++)
        choices += value_applies(value, traits);
    return choices > 1;
}

/* An id leaves defaults out, so that a new dimension changes no id. */
void describe_row(const struct row *row, unsigned traits, struct text *id, struct text *variant)
{
    const struct element *element = &elements[row->at[DIM_ELEMENT]];
    text_add(id, element->name);
    add_member(variant, "datatype", element->name, false);
    if (row->at[DIM_OPERATION] != OP_NONE) {
        add_token(id, NULL, operations[row->at[DIM_OPERATION]].name);
        add_member(variant, "op", operations[row->at[DIM_OPERATION]].name, false);
    }
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++) {
        bool always = dimension == DIM_COUNT || dimension == DIM_RANKS;
        const char *name = value_of(row, dimension)->name;
        if (always || row->at[dimension] != default_index(dimension, traits))
            add_token(id, dimensions[dimension].label, name);
        if (always || has_choice(dimension, traits))
            add_member(variant, dimensions[dimension].name, name, always);
    }
    const char *allocator = allocators[row->at[DIM_ALLOCATOR]].name;
    if (strcmp(allocator, "default") != 0)
        add_token(id, "allocator", allocator);
    add_member(variant, "allocator", allocator, false);

    char bytes[24];
    snprintf(bytes, sizeof bytes, "%zu",
             (size_t)row_items(row) * (size_t)value_of(row, DIM_LAYOUT)->send->width *
                 element->size);
    add_member(variant, "bytes", bytes, true);
}
