/* Which rows of the dimensions a procedure is tried with, and what they are called. */
#pragma once

#include "cases/element.h"
#include "dimensions.h"
#include "harness/protocol/verdict.h"
#include "kinds/allocator.h"

struct variants {
    struct rows rows; /* those of smaller profiles first */
    size_t profile_end[PROFILE_COUNT];
};

/* `traits` includes those of the case. `allocator` is the kind's default. The result is kept. */
const struct variants *variants_for(unsigned traits, const struct allocator *allocator);

/* The default of every dimension. */
struct row default_row(unsigned traits, const struct allocator *allocator);
/* The row with a value, named as in ids, if the procedure can have it. */
struct row row_with(struct row row, enum dimension dimension, const char *name, unsigned traits);

/* Whether a procedure is tried with this operation, or OP_NONE, on this datatype. */
bool takes_pair(unsigned traits, enum operation operation, const struct element *element);

/* The count in items of the row's layout. */
MPI_Count row_items(const struct row *row);
/* Adds the last part of an id, and the members of the "variant" object. */
void describe_row(const struct row *row, unsigned traits, struct text *id, struct text *variant);
