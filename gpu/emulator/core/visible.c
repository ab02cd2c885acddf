/*
 * Device memory that the CPU can reach, as on AMD's data-centre GPUs. Nothing traps then. Copies go
 * through another mapping, so a page table entry for the caller's address shows an access by the
 * CPU, also one inside a system call.
 */
#include "arena.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_IS_PRESENT ((uint64_t)1 << 63)

static bool open_to_cpu;

void emu_open_to_cpu(void)
{
    open_to_cpu = true;
}

void emu_show_to_cpu(const struct emu_region *region)
{
    if (open_to_cpu)
        mprotect(region->address, arena_round(region->size), PROT_READ | PROT_WRITE);
}

static bool was_touched(const struct emu_region *region)
{
    static int page_map = -1;
    if (page_map < 0)
        page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    uint64_t entries[512];
    size_t page = (uintptr_t)region->address / arena_round(1);
    for (size_t left = arena_round(region->size) / arena_round(1), count; left > 0;
         left -= count, page += count) {
        count = left < 512 ? left : 512;
        if (pread(page_map, entries, count * sizeof *entries, (off_t)(page * sizeof *entries)) !=
            (ssize_t)(count * sizeof *entries))
            return true; /* with no way to tell, no pass may go without its condition */
        for (size_t i = 0; i < count; i++)
            if (entries[i] & PAGE_IS_PRESENT)
                return true;
    }
    return false;
}

void emu_hide_from_cpu(const struct emu_region *region)
{
    if (!open_to_cpu)
        return;
    if (was_touched(region)) {
        emu_counts.touched_buffers++;
        madvise(region->address, arena_round(region->size), MADV_DONTNEED);
    }
    mprotect(region->address, arena_round(region->size), PROT_NONE);
}
