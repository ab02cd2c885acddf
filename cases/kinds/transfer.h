/* Moves ints of some memory kind through an object, and checks every byte. */
#pragma once

#include "keys.h"
#include "kinds/buffer.h"

#define TRANSFER_COUNT 1031
#define TRANSFER_BYTES (TRANSFER_COUNT * sizeof(int))
#define TRANSFER_FOOTPRINT (TRANSFER_BYTES + 2 * (size_t)BUFFER_GUARD)

enum { NOISE = 0, BOTH_RANKS = 3 };

/* A buffer with the sum of some ranks' data; each is a bit. Windows for memory come from `comm`. */
struct buffer *numbers(const char *kind, MPI_Comm comm, unsigned ranks);
/* The same in memory that the caller has, of TRANSFER_FOOTPRINT bytes. */
struct buffer *numbers_in(void *memory, unsigned ranks);
void check_numbers(struct buffer *buffer, unsigned ranks, const char *name);

/* A message each way, a put each way, or a write and a read: what suits the object. */
void move_data(const struct object *object, const char *kind);
void exchange_messages(MPI_Comm comm, const char *kind);
