/* Hands out page-aligned ranges of something larger, as offsets. */
#pragma once

#include "core.h"

struct arena_gap;

struct arena {
    size_t capacity, used;
    struct arena_gap *gaps; /* in order of offset */
    size_t top;             /* nothing at or above it is in use */
};

/* The lowest free range, so freed addresses come back soon. SIZE_MAX when there is none. */
size_t arena_take(struct arena *arena, size_t size);
void arena_give(struct arena *arena, size_t offset, size_t size);
size_t arena_round(size_t size);
