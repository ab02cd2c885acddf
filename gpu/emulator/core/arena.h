/* Hands out page-aligned ranges of one large mapping, and describes the device's mapping. */
#pragma once

#include "core.h"

struct arena_gap;

struct arena {
    struct arena_gap *gaps; /* in order of offset */
    size_t top;             /* nothing at or above it is in use */
};

/* The lowest free range, so freed addresses come back soon. SIZE_MAX when there is none. */
size_t arena_take(struct arena *arena, size_t size);
void arena_give(struct arena *arena, size_t offset, size_t size);
size_t arena_round(size_t size);

/*
 * The device's shared file is its memory followed by one id per 4 KiB: that of the allocation
 * which starts there, or 0. An importer sees from it that the owner has freed the memory.
 */
#define ARENA_ID_SPACING 4096
#define ARENA_FILE_BYTES (EMU_DEVICE_BYTES + EMU_DEVICE_BYTES / ARENA_ID_SPACING * sizeof(uint64_t))

static inline volatile uint64_t *arena_live_id(char *backing, size_t offset)
{
    return (uint64_t *)(backing + EMU_DEVICE_BYTES) + offset / ARENA_ID_SPACING;
}

extern struct device_memory {
    int descriptor;
    char *address; /* PROT_NONE */
    char *backing;
} emu_device_memory;
