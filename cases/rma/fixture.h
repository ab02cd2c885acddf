/* The vocabulary of the rma/ cases. Each is a legal program in the separate memory model too. */
#pragma once

#include "cases/test_buffer.h"
#include "kinds/buffer.h"
#include "rma/window.h"

/* --- The axes. Each test starts with the memory of its window. --- */

#define HOST_ALONE MEMORY("system")
#define HOST_AND_DEVICE MEMORY("system," GPU_DEVICE_KINDS)
/* For a test that opens epochs of this type. Device memory gets the flavours that take memory. */
/* clang-format off */
#define FLAVORS(epoch, ...) {"window", NAMES(__VA_ARGS__), admit_flavor, .filter = (epoch)}
/* clang-format on */
#define EACH_FLAVOR FLAVORS(EPOCH_FENCE, FLAVOR_NAMES)
#define EACH_FLAVOR_LOCKED FLAVORS(EPOCH_LOCK_ALL, FLAVOR_NAMES)
#define FLAVOR_NAMES "create", "dynamic", "allocate", "shared"
bool admit_flavor(struct test_case *test_case, const struct axis *axis, size_t index);

/* --- Windows and buffers that last until the case ends --- */

/* Memory of the case's kind, filled with zeros, with guards around it. */
struct buffer *zeros(const char *name, size_t size);
/* Writes the image, which the body has changed, to the buffer. */
void upload(const struct buffer *buffer);
/* A copy of what the buffer holds. */
const void *contents(const struct buffer *buffer);

struct window_fixture {
    struct window window;
    MPI_Win win;
    struct buffer *memory; /* zeros at first */
};

/*
 * Collective, and a prerequisite. A window of the case's flavour and hints, with `size` bytes of
 * its memory kind on this rank, which may be 0. No epoch is open yet.
 */
struct window_fixture *create_window(size_t size, enum epoch epoch);
/* The displacement of a byte of a rank's memory. */
MPI_Aint at(const struct window_fixture *fixture, int rank, size_t offset);
/* Collective. They end the case if a call fails. */
void open_epoch(const struct window_fixture *fixture);
void close_epoch(const struct window_fixture *fixture);

/* Naps outside MPI. */
void pause_for(double seconds);
