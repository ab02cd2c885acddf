/*
 * Allocation. Device memory is one shared file with two mappings: callers get addresses in the
 * PROT_NONE one, and copies go through the other. Freed pages stay resident, because faulting
 * in fresh shared memory costs more than the copies do.
 */
#include "arena.h"

#include <sys/mman.h>
#include <unistd.h>

/* Freed ranges of this size go back to the system. */
#define KEEP_RESIDENT_BELOW ((size_t)256 << 20)

struct device_memory emu_device_memory;
static struct arena device_arena, host_arena;
static char *host_memory; /* managed and pinned */

static bool map_memory(void)
{
    if (host_memory)
        return true;
    int descriptor = memfd_create("mpikinds-gpu", MFD_CLOEXEC);
    if (descriptor < 0)
        return false;
    char *address = mmap(NULL, EMU_DEVICE_BYTES, PROT_NONE, MAP_SHARED, descriptor, 0);
    char *backing = mmap(NULL, ARENA_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    char *host = mmap(NULL, EMU_DEVICE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address != MAP_FAILED && backing != MAP_FAILED && host != MAP_FAILED &&
        ftruncate(descriptor, ARENA_FILE_BYTES) == 0) {
        emu_device_memory = (struct device_memory){descriptor, address, backing};
        host_memory = host;
        return true;
    }
    munmap(address, EMU_DEVICE_BYTES);
    munmap(backing, ARENA_FILE_BYTES);
    munmap(host, EMU_DEVICE_BYTES);
    close(descriptor);
    return false;
}

size_t emu_create_physical(size_t size)
{
    return map_memory() ? arena_take(&device_arena, size) : SIZE_MAX;
}

void emu_release_physical(size_t offset, size_t size)
{
    if (size >= KEEP_RESIDENT_BELOW)
        madvise(emu_device_memory.backing + offset, arena_round(size), MADV_REMOVE);
    arena_give(&device_arena, offset, size);
}

struct emu_region *emu_allocate(enum emu_kind kind, size_t size)
{
    if (kind == EMU_MANAGED || kind == EMU_PINNED) {
        size_t offset = map_memory() ? arena_take(&host_arena, size) : SIZE_MAX;
        if (offset == SIZE_MAX)
            return NULL;
        return emu_add_region(kind, host_memory + offset, host_memory + offset, size);
    }
    size_t offset = emu_create_physical(size);
    if (offset == SIZE_MAX)
        return NULL;
    struct emu_region *region = emu_add_region(kind, emu_device_memory.address + offset,
                                               emu_device_memory.backing + offset, size);
    *arena_live_id(emu_device_memory.backing, offset) = region->id;
    emu_show_to_cpu(region);
    return region;
}

void emu_free(struct emu_region *region)
{
    emu_wait_for_device();
    if (emu_on_device(region)) {
        size_t offset = (size_t)(region->backing - emu_device_memory.backing);
        *arena_live_id(emu_device_memory.backing, offset) = 0;
        emu_hide_from_cpu(region);
        emu_release_physical(offset, region->size);
    } else {
        if (region->size >= KEEP_RESIDENT_BELOW)
            madvise(region->address, arena_round(region->size), MADV_DONTNEED);
        arena_give(&host_arena, (size_t)(region->address - host_memory), region->size);
    }
    emu_remove_region(region);
}

struct emu_region *emu_map_physical(void *address, size_t offset, size_t size)
{
    if (mmap(address, size, PROT_NONE, MAP_SHARED | MAP_FIXED, emu_device_memory.descriptor,
             (off_t)offset) == MAP_FAILED)
        return NULL;
    return emu_add_region(EMU_MAPPED, address, emu_device_memory.backing + offset, size);
}

void emu_unmap_physical(struct emu_region *region)
{
    emu_wait_for_device();
    /* The range stays reserved for the caller. */
    (void)mmap(region->address, region->size, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    emu_remove_region(region);
}
