#include "variants.h"

#include "tiers.h"

#include <stdlib.h>
#include <string.h>

/* Primes. As doubles they are just past 1 KiB, 64 KiB, 1 MiB, 2 MiB and 8 MiB. */
#define SMALL 131
#define LARGE 8209
#define MEGABYTE 131101
#define TWO_MEGABYTES 262147
#define EIGHT_MEGABYTES 1048583

struct chooser {
    struct variants variants;
    trait_set traits;
    const struct allocator *allocator;
    bool thorough; /* system and device memory get more than the others */
    /* Everyday calls that a library may serve in quite different ways. The first is the plainest.
     */
    struct row paths[4];
    size_t path_count;
    /* For the rows that are added next. */
    enum profile profile;
    bool leads;
};

static size_t find(const struct variants *variants, const struct row *row, size_t end)
{
    for (size_t i = 0; i < end; i++)
        if (memcmp(&variants->items[i].row, row, sizeof *row) == 0)
            return i + 1;
    return 0;
}

static void add(struct chooser *chooser, struct row row)
{
    struct variants *variants = &chooser->variants;
    if (row_fault(&row, chooser->traits) || find(variants, &row, variants->count))
        return;
    variants->items = grown(variants->items, variants->count, sizeof *variants->items);
    variants->items[variants->count++] = (struct variant){row, chooser->profile, chooser->leads};
}

static void add_sized(struct chooser *chooser, struct row row, long long count, int ranks)
{
    add(chooser, row_sized(row, count, ranks, chooser->traits));
}

/* The count that makes a message of the row's datatype as long as one of so many doubles. */
static long long like_doubles(const struct row *row, long long count)
{
    size_t size = elements[row->at[DIM_ELEMENT]].size;
    return count == LARGE && size == 4 ? 16411 : size == 1 && count > 1 ? 8 * count + 1 : count;
}

static void add_small_and_large(struct chooser *chooser, struct row row)
{
    if (chooser->thorough)
        add_sized(chooser, row, SMALL, 4);
    add_sized(chooser, row, like_doubles(&row, LARGE), 2);
}

/* Calls `add_one` with each value of a tabled dimension in the plainest everyday row. */
static void for_each_value(struct chooser *chooser, enum dimension dimension,
                           void (*add_one)(struct chooser *, struct row, enum dimension))
{
    struct row row = chooser->paths[0];
    for (row.at[dimension] = 0; value_of(&row, dimension)->name; row.at[dimension]++)
        if (value_applies(value_of(&row, dimension), chooser->traits))
            add_one(chooser, row, dimension);
}

/* Calls `add_one` with each datatype and predefined operation that the procedure takes. */
static void for_each_pair(struct chooser *chooser, void (*add_one)(struct chooser *, struct row))
{
    struct row row = chooser->paths[0];
    for (row.at[DIM_ELEMENT] = 0; row.at[DIM_ELEMENT] < element_count; row.at[DIM_ELEMENT]++)
        for (row.at[DIM_OPERATION] = 0; row.at[DIM_OPERATION] <= OP_NONE; row.at[DIM_OPERATION]++)
            if (!is_user_defined(row.at[DIM_OPERATION]) &&
                takes_pair(chooser->traits, row.at[DIM_OPERATION], &elements[row.at[DIM_ELEMENT]]))
                add_one(chooser, row);
}

/* --- Everyday use --- */

static void add_path(struct chooser *chooser, bool applies, enum dimension dimension,
                     const char *value)
{
    if (applies && chooser->thorough)
        chooser->paths[chooser->path_count++] =
            row_with(chooser->paths[0], dimension, value, chooser->traits);
}

static void choose_paths(struct chooser *chooser)
{
    trait_set traits = chooser->traits;
    chooser->paths[chooser->path_count++] = everyday_row(traits, chooser->allocator);
    add_path(chooser, traits & PARTNER && traits & NOT_SYSTEM, DIM_LOCATION, "own");
    add_path(chooser, traits & ACCUMULATES, DIM_OPERATION, "replace");
    add_path(chooser, traits & ACCUMULATES && traits & FETCHES, DIM_OPERATION, "no_op");
    add_path(chooser, traits & EXTERNAL, DIM_ELEMENT, "byte"); /* which needs no conversion */
    if (traits & ACCUMULATES && traits & ONE_ELEMENT && chooser->thorough) /* no hardware atomic */
        chooser->paths[chooser->path_count++] = row_with(chooser->paths[1], DIM_ELEMENT, "byte", 0);
}

static void add_corners(struct chooser *chooser)
{
    for (int ranks = 2; ranks <= 4; ranks += 2) {
        for (size_t i = 0; i < (ranks == 2 ? chooser->path_count : 1); i++) {
            const struct row *path = &chooser->paths[i];
            add_sized(chooser, *path, 1, ranks);
            add_sized(chooser, *path, like_doubles(path, MEGABYTE), ranks);
        }
    }
    /* A library may have kernels for integers alone, so doubles must not speak for them. */
    if (chooser->thorough && chooser->traits & REDUCES) {
        struct row ints = row_with(chooser->paths[0], DIM_ELEMENT, "int", chooser->traits);
        add_sized(chooser, ints, like_doubles(&ints, LARGE), 2);
    }
}

static void add_grid(struct chooser *chooser, struct row path)
{
    static const long long counts[] = {1, SMALL, LARGE};
    trait_set traits = chooser->traits;
    for (int choice = 0; choice < 4; choice++) {
        struct row row = row_with(path, DIM_IN_PLACE, choice & 1 ? "yes" : "no", traits);
        row = row_with(row, DIM_ROOT, choice & 2 ? "last" : "first", traits);
        for (int ranks = 2; ranks <= 4; ranks++)
            for (size_t i = 0; i < LENGTH(counts); i++)
                add_sized(chooser, row, like_doubles(&row, counts[i]), ranks);
    }
}

static void add_if_everyday(struct chooser *chooser, struct row row)
{
    if (tier_of(&row, chooser->traits) == TIER_EVERYDAY)
        add_small_and_large(chooser, row);
}

static void add_everyday_value(struct chooser *chooser, struct row row, enum dimension dimension)
{
    (void)dimension;
    add_if_everyday(chooser, row);
    /* Otherwise a fault that needs two ranks would look like one that needs a large message. */
    if (chooser->thorough && tier_of(&row, chooser->traits) == TIER_EVERYDAY)
        add_sized(chooser, row, SMALL, 2);
}

static void add_everyday(struct chooser *chooser)
{
    for (size_t i = 0; i < chooser->path_count && chooser->thorough; i++)
        add_grid(chooser, chooser->paths[i]);
    add_small_and_large(chooser, chooser->paths[0]);
    if (chooser->thorough && chooser->traits & LONG_MESSAGES)
        add_sized(chooser, chooser->paths[0], EIGHT_MEGABYTES, 2);
    if (chooser->thorough)
        for_each_pair(chooser, add_if_everyday);
    else if (chooser->traits & REDUCES) /* what the ordered operation is added to */
        add_small_and_large(chooser, row_with(chooser->paths[0], DIM_ELEMENT, "int", 0));
    for (int dimension = DIM_ROOT; dimension < TABLED_DIMENSIONS; dimension++)
        for_each_value(chooser, dimension, add_everyday_value);
}

/* --- Each feature alone --- */

static void add_feature(struct chooser *chooser, struct row row, enum dimension dimension)
{
    const struct value *value = value_of(&row, dimension);
    if (!is_feature(&row, dimension, chooser->traits) || value->coverage == FULL)
        return;
    if (dimension == DIM_LAYOUT && chooser->traits & REDUCES)
        row.at[DIM_OPERATION] = OP_USER;
    long long small = value->sizes == SMALLER ? 1 : SMALL;
    long long large = value->sizes == SMALLER  ? SMALL
                      : value->sizes == LARGER ? TWO_MEGABYTES
                                               : LARGE;
    if (dimension == DIM_COUNT)
        small = large = value->number;
    int alone = dimension == DIM_RANKS ? (int)value->number : 0;
    if (chooser->thorough && value->sizes != LARGER)
        add_sized(chooser, row, small, alone ? alone : 4);
    add_sized(chooser, row, large, alone ? alone : 2);
    if (chooser->thorough && value->sizes == ALSO_LARGE_ON_FOUR)
        add_sized(chooser, row, large, 4);
}

/* Libraries often turn to IPC only at a megabyte, and that is where allocators differ. */
static void add_allocator(struct chooser *chooser, struct row row)
{
    add_small_and_large(chooser, row);
    if (chooser->allocator->on_device)
        add_sized(chooser, row, MEGABYTE, 2);
}

static void add_features(struct chooser *chooser)
{
    struct row row = chooser->paths[0];
    if (chooser->traits & REDUCES) {
        add_small_and_large(chooser, row_with(row, DIM_OPERATION, "user", 0));
        struct row ints = row_with(row, DIM_ELEMENT, "int", 0);
        add_small_and_large(chooser, row_with(ints, DIM_OPERATION, "user_ordered", 0));
    }
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++)
        for_each_value(chooser, dimension, add_feature);
    for (row.at[DIM_ALLOCATOR] = 0; row.at[DIM_ALLOCATOR] < allocator_count;
         row.at[DIM_ALLOCATOR]++)
        if (strcmp(allocators[row.at[DIM_ALLOCATOR]].kind, chooser->allocator->kind) == 0)
            add_allocator(chooser, row);
}

static bool has_value(const struct variants *variants, const struct row *row,
                      enum dimension dimension)
{
    for (size_t i = 0; i < variants->count; i++)
        if (variants->items[i].row.at[dimension] == row->at[dimension])
            return true;
    return false;
}

/* Every pair where the memory gets much, and else enough to have each operation and datatype. */
static void add_other_pair(struct chooser *chooser, struct row row)
{
    const char *name = elements[row.at[DIM_ELEMENT]].name;
    /* Where data is only moved, these stand for the rest. */
    bool is_unusual = strcmp(name, "uint8") == 0 || strcmp(name, "long_double") == 0 ||
                      strcmp(name, "double_int") == 0;
    bool is_new = !has_value(&chooser->variants, &row, DIM_ELEMENT) ||
                  !has_value(&chooser->variants, &row, DIM_OPERATION);
    if (chooser->traits & (REDUCES | ACCUMULATES | COMPARES) ? chooser->thorough || is_new
                                                             : is_unusual)
        add_sized(chooser, row, SMALL, chooser->traits & THREE_TO_COMBINE ? 3 : 2);
}

/* --- Combinations --- */

static bool allowed_with_traits(const struct row *row, const void *traits)
{
    return row_is_worth_listing(row, *(const trait_set *)traits);
}

static void cover_pairs_and_triples(struct rows *rows, struct row defaults, trait_set traits)
{
    struct cover_problem problem = {
        .defaults = defaults, .allowed = allowed_with_traits, .context = &traits};
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++) {
        const struct value *values = dimensions[dimension].values;
        for (unsigned char i = 0; values[i].name; i++) {
            /* In a reduction, a derived datatype comes with a user-defined operation. */
            bool needs_user_op = traits & REDUCES && dimension == DIM_LAYOUT && i > 0;
            if (value_applies(&values[i], traits) && values[i].coverage <= TRIPLES)
                cover_offer(&problem,
                            (struct cover_value){(unsigned char)dimension, i,
                                                 needs_user_op ? 1 : values[i].since,
                                                 values[i].coverage == TRIPLES, values[i].masks});
        }
    }
    if (traits & REDUCES) {
        cover_offer(&problem, (struct cover_value){DIM_OPERATION, OP_SUM});
        cover_offer(&problem, (struct cover_value){DIM_OPERATION, OP_USER_ORDERED, 1});
    }
    cover(&problem, rows);
}

/* A put or get of many blocks can outlast its unlock. That is a race, so one round may miss it. */
static struct row rounds_of_many_blocks(struct row row, trait_set traits)
{
    row = row_with(row, DIM_LOCATION, "origin", traits);
    row = row_with(row, DIM_LAYOUT, "vector", traits);
    row = row_with(row, DIM_FLAVOR, "dynamic", traits);
    row = row_with(row, DIM_EPOCH, "lock", traits);
    return row_with(row, DIM_STRESS, "rounds", traits);
}

static void add_combinations(struct chooser *chooser)
{
    trait_set traits = chooser->traits;
    struct row plain = default_row(traits, chooser->allocator);
    struct rows rows = {0};
    cover_pairs_and_triples(&rows, plain, traits);
    for (size_t i = 0; i < rows.count; i++)
        add(chooser, rows.items[i]);
    free(rows.items);
    if (traits & WINDOW && !(traits & (ACCUMULATES | ONE_ELEMENT)))
        add_sized(chooser, rounds_of_many_blocks(plain, traits), like_doubles(&plain, LARGE), 2);
}

static void add_longest_message(struct chooser *chooser, struct row row, enum dimension dimension)
{
    bool is_huge = value_of(&row, dimension)->number == HUGE_COUNT;
    if (value_of(&row, dimension)->coverage == FULL && (chooser->thorough || !is_huge))
        add(chooser, row_with(row, DIM_ELEMENT, is_huge ? "byte" : "int", 0));
}

/* Whether the row has all that sets a path apart from the plainest. */
static bool is_on_path(const struct row *row, const struct row *path, const struct row *plainest)
{
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        if (path->at[dimension] != plainest->at[dimension] &&
            path->at[dimension] != row->at[dimension])
            return false;
    return true;
}

/* The everyday case on the same path with the nearest size that is not larger. */
static size_t base_of(const struct chooser *chooser, size_t index)
{
    static const long long counts[] = {MEGABYTE, LARGE, SMALL, 1};
    const struct row *row = &chooser->variants.items[index].row;
    const struct row *path = chooser->paths;
    for (const struct row *other = path + 1; other < chooser->paths + chooser->path_count; other++)
        if (is_on_path(row, other, chooser->paths))
            path = other;
    size_t size = 0;
    while (counts[size] > 1 && (size_t)counts[size] / 8 * 8 > row_bytes(row) / 8 + 8)
        size++;
    const int choices[] = {row_ranks(row) > 1 ? row_ranks(row) : 2, 2};
    size_t base = 0;
    for (size_t i = 0; i < LENGTH(choices) && !base; i++) {
        struct row plain =
            row_sized(*path, like_doubles(path, counts[size]), choices[i], chooser->traits);
        base = find(&chooser->variants, &plain, index);
    }
    return base;
}

static struct variants choose_variants(trait_set traits, const struct allocator *allocator)
{
    struct chooser chooser = {.traits = traits,
                              .allocator = allocator,
                              .thorough = allocator->on_device || !(traits & NOT_SYSTEM),
                              .profile = PROFILE_QUICK,
                              .leads = true};
    choose_paths(&chooser);
    add_corners(&chooser);
    size_t corners = chooser.variants.count;
    chooser.profile = PROFILE_DEFAULT;
    chooser.leads = false;
    add_everyday(&chooser);
    chooser.leads = true;
    add_features(&chooser);
    chooser.leads = false;
    for_each_pair(&chooser, add_other_pair);
    /* A large-count form shares nearly all of its code with its base. */
    chooser.profile = traits & LARGE_COUNT ? PROFILE_FULL : PROFILE_DEFAULT;
    if (chooser.thorough)
        add_combinations(&chooser);
    chooser.profile = PROFILE_FULL;
    for_each_value(&chooser, DIM_COUNT, add_longest_message);
    for (size_t i = corners; i < chooser.variants.count; i++)
        chooser.variants.items[i].base = base_of(&chooser, i);
    return chooser.variants;
}

const struct variants *variants_for(trait_set traits, const struct allocator *allocator)
{
    static struct known {
        struct known *next;
        trait_set traits;
        const struct allocator *allocator;
        struct variants variants;
    } * first;
    for (const struct known *known = first; known; known = known->next)
        if (known->traits == traits && known->allocator == allocator)
            return &known->variants;
    struct known *known = must_allocate(sizeof *known);
    *known = (struct known){first, traits, allocator, choose_variants(traits, allocator)};
    first = known;
    return &known->variants;
}
