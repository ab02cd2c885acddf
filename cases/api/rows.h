/* Making rows, and telling whether one is a legal MPI program that the suite can check. */
#pragma once

#include "cases/element.h"
#include "dimensions.h"
#include "kinds/allocator.h"

#define HUGE_COUNT 2147483659

/* The values that ids leave out. `allocator` is the kind's default. */
struct row default_row(trait_set traits, const struct allocator *allocator);
/* The plainest call of an application: doubles, with all buffers in the memory under test. */
struct row everyday_row(trait_set traits, const struct allocator *allocator);

/* The index of a value, named as in ids, or -1 if the procedure cannot have it. */
int value_index(enum dimension dimension, const char *name, trait_set traits);
/* These leave the row as it is if the procedure cannot have the value. */
struct row row_with(struct row row, enum dimension dimension, const char *name, trait_set traits);
struct row row_sized(struct row row, long long count, int ranks, trait_set traits);

long long row_count(const struct row *row);
int row_ranks(const struct row *row);
/* The count in items of the row's layout. */
MPI_Count row_items(const struct row *row);
size_t row_bytes(const struct row *row);
int row_calls_in_flight(const struct row *row, trait_set traits);

/* Whether a procedure takes this operation, or OP_NONE, on this datatype. */
bool takes_pair(trait_set traits, enum operation operation, const struct element *element);

/* Why the values make no legal case together, or NULL. Any may be COVER_UNSET. */
const char *row_fault(const struct row *row, trait_set traits);
/* Whether it is legal, and each of its values has an effect. */
bool row_is_worth_listing(const struct row *row, trait_set traits);
