#include "rows.h"

#include "rma/window.h"

#include <stdio.h>
#include <string.h>

#define SOME_IN_FLIGHT 20
#define HUNDREDS_IN_FLIGHT 300

struct row default_row(trait_set traits, const struct allocator *allocator)
{
    struct row row = {0};
    for (int dimension = 0; dimension < TABLED_DIMENSIONS; dimension++)
        while (!value_applies(value_of(&row, dimension), traits))
            row.at[dimension]++;
    row.at[DIM_ELEMENT] = ELEMENT_INT;
    row.at[DIM_OPERATION] = traits & (REDUCES | ACCUMULATES) ? OP_SUM : OP_NONE;
    row.at[DIM_ALLOCATOR] = (unsigned char)(allocator - allocators);
    return row;
}

struct row everyday_row(trait_set traits, const struct allocator *allocator)
{
    struct row row = default_row(traits, allocator);
    row = row_with(row, DIM_ELEMENT, traits & COMPARES ? "long" : "double", traits);
    row = row_with(row, DIM_LOCATION, "all", traits);
    row = row_with(row, DIM_BLOCKS, "unequal", traits);
    return traits & PASSIVE ? row_with(row, DIM_EPOCH, "flush", traits) : row;
}

int value_index(enum dimension dimension, const char *name, trait_set traits)
{
    const char *known;
    for (int i = 0; (known = value_name(dimension, (size_t)i)); i++)
        if (strcmp(known, name) == 0 && (dimension >= TABLED_DIMENSIONS ||
                                         value_applies(&dimensions[dimension].values[i], traits)))
            return i;
    return -1;
}

struct row row_with(struct row row, enum dimension dimension, const char *name, trait_set traits)
{
    int index = value_index(dimension, name, traits);
    if (index >= 0)
        row.at[dimension] = (unsigned char)index;
    return row;
}

/* A number that the table lacks is kept in the row, so that each row has one form. */
static void set_number(struct row *row, enum dimension dimension, long long number)
{
    const struct value *values = dimensions[dimension].values;
    unsigned char index = 0;
    while (values[index].number != number && values[index].number != ANY_NUMBER)
        index++;
    row->at[dimension] = index;
    row->numbers[dimension] = values[index].number == ANY_NUMBER ? number : 0;
}

static long long number_of(const struct row *row, enum dimension dimension)
{
    long long number = value_of(row, dimension)->number;
    return number == ANY_NUMBER ? row->numbers[dimension] : number;
}

struct row row_sized(struct row row, long long count, int ranks, trait_set traits)
{
    set_number(&row, DIM_COUNT, traits & ONE_ELEMENT ? 1 : count);
    set_number(&row, DIM_RANKS, traits & LOCAL ? 1 : ranks);
    return row;
}

long long row_count(const struct row *row)
{
    return number_of(row, DIM_COUNT);
}

int row_ranks(const struct row *row)
{
    return (int)number_of(row, DIM_RANKS);
}

MPI_Count row_items(const struct row *row)
{
    int width = value_of(row, DIM_LAYOUT)->send->width;
    return (row_count(row) + width - 1) / width;
}

size_t row_bytes(const struct row *row)
{
    return (size_t)row_items(row) * (size_t)value_of(row, DIM_LAYOUT)->send->width *
           elements[row->at[DIM_ELEMENT]].size;
}

static bool is(const struct row *row, enum dimension dimension, long long number)
{
    return row->at[dimension] != COVER_UNSET && value_of(row, dimension)->number == number;
}

int row_calls_in_flight(const struct row *row, trait_set traits)
{
    enum operation operation = row->at[DIM_OPERATION];
    /* One element often comes out right by luck, so such an operation is tried on many. */
    bool needs_many = traits & ONE_ELEMENT && (row->at[DIM_ELEMENT] != ELEMENT_INT ||
                                               (operation != OP_SUM && operation != OP_NONE));
    if (is(row, DIM_STRESS, STRESS_HUNDREDS))
        return HUNDREDS_IN_FLIGHT;
    if (is(row, DIM_STRESS, STRESS_IN_FLIGHT) || needs_many)
        return SOME_IN_FLIGHT;
    /* On two ranks, the left and the right neighbour are the same. */
    return !is(row, DIM_PEER, PEER_HALO) ? 1 : row_ranks(row) > 2 ? row_ranks(row) - 1 : 2;
}

bool takes_pair(trait_set traits, enum operation operation, const struct element *element)
{
    if (traits & COMPARES)
        return operation == OP_NONE && element->group & COMPARABLE;
    if (!(traits & (REDUCES | ACCUMULATES)))
        return operation == OP_NONE && (!(traits & EXTERNAL) || element_is_portable(element)) &&
               (!(traits & FILE_IO) || !element_is_padded_pair(element));
    if (operation == OP_NONE || (operation == OP_REPLACE && !(traits & ACCUMULATES)) ||
        (operation == OP_NO_OP && !(traits & FETCHES)) ||
        (is_user_defined(operation) && !(traits & REDUCES)) ||
        (operation == OP_USER_ORDERED && element != &elements[ELEMENT_INT]))
        return false;
    return operations[operation].groups & element->group;
}

static const char *fault_of_ranks(const struct row *row, trait_set traits)
{
    bool inter = is(row, DIM_COMM, true);
    if (is(row, DIM_RANKS, 1) &&
        (inter || is(row, DIM_ARRIVAL, true) || is(row, DIM_LOCATION, EVERY_ROLE | RANK_0_ONLY) ||
         is(row, DIM_EXPOSED, true) || is(row, DIM_ROOT, true) || is(row, DIM_PEER, PEER_HALO)))
        return "its values need at least two ranks";
    if (inter && traits & EQUAL_GROUPS && row->at[DIM_RANKS] != COVER_UNSET && row_ranks(row) % 2)
        return "on an intercommunicator it needs an even number of ranks";
    return NULL;
}

const char *row_fault(const struct row *row, trait_set traits)
{
    bool inter = is(row, DIM_COMM, true);
    bool in_place = is(row, DIM_IN_PLACE, true);
    bool halo = is(row, DIM_PEER, PEER_HALO);
    bool derived = row->at[DIM_LAYOUT] != COVER_UNSET && row->at[DIM_LAYOUT] != 0;
    unsigned char operation = row->at[DIM_OPERATION];
    if (inter && in_place)
        return "MPI_IN_PLACE is not allowed on an intercommunicator";
    if (inter && halo)
        return "a halo exchange needs an intracommunicator";
    if (is(row, DIM_ARRIVAL, true) && (halo || is(row, DIM_PEER, PEER_NULL)))
        return "an early arrival needs exactly one peer";
    if (in_place && is(row, DIM_LOCATION, SEND) && !(traits & ROOTED))
        return "in place, no rank has a send buffer";
    if (traits & REDUCES && derived && operation != COVER_UNSET && !is_user_defined(operation))
        return "a predefined operation takes no derived datatype";
    if (is(row, DIM_LOCATION, TARGET) &&
        (is(row, DIM_FLAVOR, FLAVOR_ALLOCATE) || is(row, DIM_FLAVOR, FLAVOR_SHARED)))
        return "the library picks the memory of such a window";
    return fault_of_ranks(row, traits);
}

bool row_is_worth_listing(const struct row *row, trait_set traits)
{
    /* In place on one rank nothing moves, so other values would be covered in name only. */
    for (int dimension = DIM_LAYOUT;
         is(row, DIM_IN_PLACE, true) && is(row, DIM_RANKS, 1) && dimension < TABLED_DIMENSIONS;
         dimension++)
        if (row->at[dimension] != COVER_UNSET && row->at[dimension] != 0)
            return false;
    bool places_target = traits & NOT_SYSTEM && row->at[DIM_LOCATION] != COVER_UNSET &&
                         value_of(row, DIM_LOCATION)->number & TARGET;
    if (places_target &&
        (is(row, DIM_FLAVOR, FLAVOR_ALLOCATE) || is(row, DIM_FLAVOR, FLAVOR_SHARED)))
        return false;
    return !row_fault(row, traits);
}
