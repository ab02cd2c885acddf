/* The shared file that holds the device's memory, and the blocks in which memory is handed out. */
#pragma once

#include "arena.h"

#include <stdatomic.h>

/* What the owner of a block and its importers tell each other. */
struct block_state {
    _Atomic uint64_t id; /* 0 once the owner has freed the block */
    _Atomic uint64_t importers;
};

/* The file is the device's memory, followed by a state for each place where a block can start. */
#define DEVICE_BLOCKS (EMU_DEVICE_BYTES / EMU_BLOCK_BYTES)
#define DEVICE_FILE_BYTES (EMU_DEVICE_BYTES + DEVICE_BLOCKS * sizeof(struct block_state))

static inline struct block_state *block_state_at(char *backing, size_t offset)
{
    return (struct block_state *)(backing + EMU_DEVICE_BYTES) + offset / EMU_BLOCK_BYTES;
}

/* The size of the block that holds an allocation of this size. */
static inline size_t block_size_for(size_t size)
{
    return (size + EMU_BLOCK_BYTES - 1) / EMU_BLOCK_BYTES * EMU_BLOCK_BYTES;
}

/* Freed ranges of this size go back to the system. */
#define KEEP_RESIDENT_BELOW ((size_t)256 << 20)

/* Set by the first emu_create_physical() that succeeds. */
extern struct device_file {
    int descriptor;
    char *backing;
} emu_device_file;

/* Puts device memory at an address, with no access for the CPU. */
bool emu_place_physical(void *address, size_t offset, size_t size);
