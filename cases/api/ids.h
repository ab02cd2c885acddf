/* The last part of a case's id, such as "double,sum,n=131,np=4,comm=inter", in both directions. */
#pragma once

#include "rows.h"

/* Adds that part, and the members of the "variant" object. */
void describe_row(const struct row *row, trait_set traits, struct text *id, struct text *variant);
/* Adds the values that are features, as in an id. A datatype and its operation are left out. */
void describe_features(const struct row *row, trait_set traits, struct text *values);

/*
 * Reads the values, in any order. Each "~LABEL" after them resets one to that of everyday use.
 * Returns NULL, or why they are no case; that text lasts until the next call.
 */
const char *parse_row(const char *values, trait_set traits, const struct allocator *allocator,
                      struct row *row);
