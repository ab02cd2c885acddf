/*
 * Allocation. As on hardware, small allocations of one kind share a block, and a large one has a
 * block of its own. Callers get addresses of device memory that allow no access, and copies go
 * through another mapping.
 */
#include "physical.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LARGEST_SHARED (EMU_BLOCK_BYTES / 2)

struct space {
    int protection;
    char *start;
    struct arena arena;
};

static struct space device_space = {PROT_NONE, .arena.capacity = EMU_DEVICE_BYTES};
static struct space host_space = {PROT_READ | PROT_WRITE, .arena.capacity = EMU_DEVICE_BYTES};

struct own_block {
    struct emu_block block;
    enum emu_kind kind;
    int device;
    struct arena pages;
    struct own_block *next; /* among the shared ones */
};

static struct own_block *shared_blocks; /* oldest first */

static struct space *space_for(enum emu_kind kind)
{
    return kind == EMU_MANAGED || kind == EMU_PINNED ? &host_space : &device_space;
}

static char *take_addresses(struct space *space, size_t size)
{
    if (!space->start)
        space->start = emu_reserve(EMU_DEVICE_BYTES, EMU_BLOCK_BYTES, space->protection);
    size_t offset = space->start ? arena_take(&space->arena, size) : SIZE_MAX;
    return offset == SIZE_MAX ? NULL : space->start + offset;
}

static void give_addresses(struct space *space, const char *address, size_t size)
{
    arena_give(&space->arena, (size_t)(address - space->start), size);
}

/* An address usually gets the memory that it had before, which needs no system call. */
static bool place(char *address, size_t offset, size_t size)
{
    static const char *placed[DEVICE_BLOCKS];
    const char **slots = placed + (size_t)(address - device_space.start) / EMU_BLOCK_BYTES;
    const char *backing = emu_device_file.backing + offset;
    bool in_place = true;
    for (size_t i = 0; i < size / EMU_BLOCK_BYTES; i++)
        in_place &= slots[i] == backing + i * EMU_BLOCK_BYTES;
    in_place = in_place || emu_place_physical(address, offset, size);
    for (size_t i = 0; i < size / EMU_BLOCK_BYTES; i++)
        slots[i] = in_place ? backing + i * EMU_BLOCK_BYTES : NULL;
    return in_place;
}

static bool back_with_device_memory(struct emu_block *block)
{
    size_t offset = emu_create_physical(block->size);
    if (offset == SIZE_MAX)
        return false;
    if (!place(block->address, offset, block->size)) {
        emu_release_physical(offset, block->size);
        return false;
    }
    block->backing = emu_device_file.backing + offset;
    block_state_at(emu_device_file.backing, offset)->id = block->id;
    return true;
}

static struct own_block *create_block(enum emu_kind kind, int device, size_t size)
{
    struct space *space = space_for(kind);
    char *address = take_addresses(space, size);
    if (!address)
        return NULL;
    struct emu_block block = {address, address, size, emu_new_id()};
    if (space == &device_space && !back_with_device_memory(&block)) {
        give_addresses(space, address, size);
        return NULL;
    }
    struct own_block *own = emu_new(sizeof *own);
    *own = (struct own_block){block, kind, device, .pages.capacity = size};
    return own;
}

/* The addresses are free at once, even if an importer keeps the memory. */
static void destroy_block(struct own_block *own)
{
    const struct emu_block *block = &own->block;
    struct own_block **link = &shared_blocks;
    while (*link && *link != own)
        link = &(*link)->next;
    if (*link)
        *link = own->next;
    if (space_for(own->kind) == &device_space)
        emu_release_physical((size_t)(block->backing - emu_device_file.backing), block->size);
    else if (block->size >= KEEP_RESIDENT_BELOW)
        madvise(block->address, block->size, MADV_DONTNEED);
    give_addresses(space_for(own->kind), block->address, block->size);
    free(own);
}

/* NULL if the block has no room. */
static struct emu_region *allocate_in(struct own_block *own, size_t size)
{
    size_t offset = own ? arena_take(&own->pages, size) : SIZE_MAX;
    if (offset == SIZE_MAX)
        return NULL;
    struct emu_region *region =
        emu_add_region(own->kind, own->block.address + offset, own->block.backing + offset, size);
    region->block = &own->block;
    region->device = own->device;
    if (emu_on_device(region))
        emu_show_to_cpu(region);
    return region;
}

struct emu_region *emu_allocate(enum emu_kind kind, int device, size_t size)
{
    if (size > EMU_DEVICE_BYTES)
        return NULL;
    if (size > LARGEST_SHARED)
        return allocate_in(create_block(kind, device, block_size_for(size)), size);
    struct own_block **link = &shared_blocks;
    for (; *link; link = &(*link)->next) {
        bool fits = (*link)->kind == kind && (*link)->device == device;
        struct emu_region *region = fits ? allocate_in(*link, size) : NULL;
        if (region)
            return region;
    }
    *link = create_block(kind, device, EMU_BLOCK_BYTES);
    return allocate_in(*link, size);
}

void emu_free(struct emu_region *region)
{
    emu_wait_for_device();
    struct own_block *own = (struct own_block *)region->block;
    if (emu_on_device(region))
        emu_hide_from_cpu(region);
    arena_give(&own->pages, (size_t)(region->address - own->block.address), region->size);
    emu_remove_region(region);
    if (own->pages.used == 0)
        destroy_block(own);
}

void *emu_reserve(size_t size, size_t alignment, int protection)
{
    char *range = mmap(NULL, size + alignment, protection,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)range & (alignment - 1);
    if (lead)
        munmap(range, lead);
    munmap(range + lead + size, alignment - lead);
    return range + lead;
}
