/*
 * The device's memory, apart from its addresses. Freed pages stay resident, because faulting in
 * fresh shared memory costs more than the copies do.
 */
#include "physical.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct device_file emu_device_file;
static struct arena arena = {.capacity = EMU_DEVICE_BYTES};

/* Memory that was released while another process had it open. */
static struct held {
    struct held *next;
    size_t offset, size;
} * held;

static bool open_file(void)
{
    if (emu_device_file.backing)
        return true;
    int descriptor = memfd_create("mpikinds-gpu", MFD_CLOEXEC);
    if (descriptor < 0)
        return false;
    char *backing = MAP_FAILED;
    if (ftruncate(descriptor, DEVICE_FILE_BYTES) == 0)
        backing = mmap(NULL, DEVICE_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (backing == MAP_FAILED) {
        close(descriptor);
        return false;
    }
    emu_device_file = (struct device_file){descriptor, backing};
    return true;
}

static bool give_back_unless_imported(size_t offset, size_t size)
{
    if (block_state_at(emu_device_file.backing, offset)->importers > 0)
        return false;
    if (size >= KEEP_RESIDENT_BELOW)
        madvise(emu_device_file.backing + offset, size, MADV_REMOVE);
    arena_give(&arena, offset, size);
    return true;
}

static void collect_closed(void)
{
    for (struct held **link = &held; *link;) {
        struct held *range = *link;
        if (give_back_unless_imported(range->offset, range->size)) {
            *link = range->next;
            free(range);
        } else {
            link = &range->next;
        }
    }
}

size_t emu_create_physical(size_t size)
{
    collect_closed();
    return open_file() ? arena_take(&arena, size) : SIZE_MAX;
}

void emu_release_physical(size_t offset, size_t size)
{
    /* An importer counts itself and then reads the id, so one of us sees what the other did. */
    block_state_at(emu_device_file.backing, offset)->id = 0;
    if (give_back_unless_imported(offset, size))
        return;
    struct held *range = emu_new(sizeof *range);
    *range = (struct held){held, offset, size};
    held = range;
}

size_t emu_unused_physical(void)
{
    collect_closed();
    return arena.capacity - arena.used;
}

/* A direct system call, because UCX's hook on mmap would report host memory that has gone. */
bool emu_place_physical(void *address, size_t offset, size_t size)
{
    return syscall(SYS_mmap, address, size, PROT_NONE, MAP_SHARED | MAP_FIXED,
                   emu_device_file.descriptor, offset) != -1;
}

struct emu_region *emu_map_physical(void *address, size_t offset, size_t size)
{
    if (mmap(address, size, PROT_NONE, MAP_SHARED | MAP_FIXED, emu_device_file.descriptor,
             (off_t)offset) == MAP_FAILED)
        return NULL;
    return emu_add_region(EMU_MAPPED, address, emu_device_file.backing + offset, size);
}

void emu_unmap_physical(struct emu_region *region)
{
    emu_wait_for_device();
    /* The range stays reserved for the caller. */
    (void)mmap(region->address, region->size, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    emu_remove_region(region);
}
