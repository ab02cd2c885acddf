/* Windows of each flavour, and the epochs on them. Failing calls fail the running case. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

enum flavor { FLAVOR_CREATE, FLAVOR_DYNAMIC, FLAVOR_ALLOCATE, FLAVOR_SHARED };
enum epoch {
    EPOCH_FENCE,
    EPOCH_LOCK,
    EPOCH_LOCK_ALL,
    EPOCH_POST_START,
    /* Both are epochs of MPI_Win_lock_all, in which a flush completes the calls. */
    EPOCH_FLUSH,
    EPOCH_FLUSH_LOCAL
};

#define WINDOW_MAX_RANKS 32

struct window {
    /* Set these before window_create(). */
    MPI_Comm comm;
    enum flavor flavor;
    enum epoch epoch;
    const char *const *hints; /* keys and values in turn, up to a NULL; or NULL */
    bool large_count;         /* use MPI_Win_create_c */
    int target, origin;       /* whom this rank accesses and who accesses it, or MPI_PROC_NULL */

    MPI_Win handle;
    MPI_Aint starts[WINDOW_MAX_RANKS]; /* the displacement of each rank's data */
    void *attached;
    bool has_locked_self, has_locked_all;
    char other_regions[2][64]; /* so that a dynamic window has several */
};

/* Whether the library provides the memory. */
static inline bool window_allocates(enum flavor flavor)
{
    return flavor == FLAVOR_ALLOCATE || flavor == FLAVOR_SHARED;
}

/* Locks are portable only in memory that MPI allocated or attached (MPI 4.1, 12.5.3). */
static inline bool locks_are_optional(enum flavor flavor, enum epoch epoch)
{
    return flavor == FLAVOR_CREATE && epoch != EPOCH_FENCE && epoch != EPOCH_POST_START;
}

/* The procedure that gives a window of this flavour its memory. */
const char *window_constructor(enum flavor flavor);

/*
 * Collective. For the flavours that take memory, *memory is that memory. For the others it is set
 * to what the library allocated. The displacement unit is 1.
 */
bool window_create(struct window *window, void **memory, MPI_Aint size);
/* Collective. Tells the others where in that memory this rank's data starts. */
void window_publish(struct window *window, const void *memory, const void *data);

/* Both are collective. After them, local stores and remote updates are visible to each other. */
void window_open_epoch(const struct window *window);
void window_close_epoch(const struct window *window);
/* After it, the origin may use its buffers again. */
bool window_flush_local(const struct window *window);
/* Skips the last unlock, during which late data could still arrive. Only window_free may follow. */
void window_close_last_epoch(struct window *window);

void window_detach(struct window *window);
void window_free(struct window *window);
