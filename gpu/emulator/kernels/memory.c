#include "memory.h"

char *kernel_fault(struct kernel_memory *memory, uint64_t address, unsigned size)
{
    if (!memory->fault) {
        memory->fault = address & (size - 1) ? EMU_MISALIGNED_ADDRESS : EMU_ILLEGAL_ADDRESS;
        memory->faulting_address = address;
        memory->faulting_size = size;
    }
    return NULL;
}

/* Opening another process's memory enables the access to it, as the callers' flag asks. */
static bool may_reach(int device, const struct emu_region *region)
{
    if (!emu_on_device(region) || region->kind == EMU_MAPPED)
        return !region->no_access;
    if (region->kind == EMU_IMPORTED)
        return region->device == device || emu_are_peers(device, region->device);
    return region->device == device || *emu_peer_is_enabled(device, region->device);
}

/* Pageable memory is in no region, and neither is a mapping that has been closed. */
char *kernel_open_window(struct kernel_memory *memory, uint64_t address, unsigned size)
{
    const struct emu_region *region = emu_region_at((void *)address);
    if (!region || !may_reach(memory->device, region))
        return kernel_fault(memory, address, size);
    struct kernel_window window = {(uintptr_t)region->address, region->size, region->backing};
    if (!window_holds(&window, address, size))
        return kernel_fault(memory, address, size);
    memory->reached_device |= emu_on_device(region);
    memory->reached_import |= region->kind == EMU_IMPORTED;
    memory->windows[memory->windows_opened++ % KERNEL_WINDOWS] = window;
    return window.bytes + (address - window.address);
}
