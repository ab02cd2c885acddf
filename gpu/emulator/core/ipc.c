/* Device memory of other processes on this host, reached through the owner's descriptor. */
#include "physical.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A peer's whole device is mapped once, so its pages are faulted in once. */
static struct peer {
    struct peer *next;
    int pid, descriptor;
    char *backing;
} * peers;

/* Opening an allocation maps its whole block, and keeps the owner from reusing that memory. */
static struct peer_block {
    struct emu_block block;
    struct peer_block *next;
    struct block_state *state;
    uint64_t exported_id;
    int regions;
} * peer_blocks;

/* It names a place in a block, so a later allocation in the same place has the same handle. */
struct emu_ipc_handle emu_export(const struct emu_region *region)
{
    return (struct emu_ipc_handle){
        .magic = EMU_IPC_MAGIC,
        .pid = getpid(),
        .descriptor = (uint32_t)emu_device_file.descriptor,
        .installed_number = (uint32_t)emu_installed_number(region->device),
        .offset = (uint64_t)(region->backing - emu_device_file.backing),
        .size = region->size,
        .block_id = region->block->id,
    };
}

static struct peer *peer_of(const struct emu_ipc_handle *handle)
{
    for (struct peer *peer = peers; peer; peer = peer->next)
        if (peer->pid == handle->pid)
            return peer;

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", handle->pid, (int)handle->descriptor);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    char *backing =
        mmap(NULL, DEVICE_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (backing == MAP_FAILED) {
        close(descriptor);
        return NULL;
    }
    struct peer *peer = emu_new(sizeof *peer);
    *peer = (struct peer){peers, handle->pid, descriptor, backing};
    return peers = peer;
}

static enum emu_import_result cannot_reach_peer(void)
{
    /* A real driver needs neither /proc nor the address space, so this is our limit. */
    emu_report_limit(EMULATOR_UNMODELLED, "IPC with a process whose memory cannot be mapped");
    return EMU_IMPORT_FAILED;
}

static size_t offset_in_block(const struct emu_ipc_handle *handle)
{
    return handle->offset % EMU_BLOCK_BYTES;
}

static struct emu_region *add_import(struct peer_block *mapped, const struct emu_ipc_handle *handle)
{
    size_t offset = offset_in_block(handle);
    struct emu_region *region = emu_add_region(EMU_IMPORTED, mapped->block.address + offset,
                                               mapped->block.backing + offset, handle->size);
    region->block = &mapped->block;
    mapped->regions++;
    emu_show_to_cpu(region);
    emu_counts.mapped_peer_bytes += handle->size;
    return region;
}

/*
 * NULL if the block has to be mapped. It is mapped a second time if an earlier allocation of
 * another size is still open in the same place.
 */
static struct emu_region *import_from_mapped_block(const struct block_state *state,
                                                   const struct emu_ipc_handle *handle)
{
    struct peer_block *with_room = NULL;
    for (struct peer_block *mapped = peer_blocks; mapped; mapped = mapped->next) {
        if (mapped->state != state || mapped->exported_id != handle->block_id)
            continue;
        const char *address = mapped->block.address + offset_in_block(handle);
        struct emu_region *open = emu_overlapping(address, handle->size);
        if (!open)
            with_room = mapped;
        else if (open->address == address && open->size == handle->size)
            return open;
    }
    return with_room && state->id == handle->block_id ? add_import(with_room, handle) : NULL;
}

static enum emu_import_result map_block(const struct peer *peer, struct block_state *state,
                                        const struct emu_ipc_handle *handle,
                                        struct emu_region **region)
{
    state->importers++;
    if (state->id != handle->block_id) {
        state->importers--;
        return EMU_IMPORT_INVALID;
    }
    size_t offset = handle->offset - offset_in_block(handle);
    size_t size = block_size_for(handle->size);
    char *address = mmap(NULL, size, PROT_NONE, MAP_SHARED, peer->descriptor, (off_t)offset);
    if (address == MAP_FAILED) {
        state->importers--;
        return cannot_reach_peer();
    }
    struct peer_block *mapped = emu_new(sizeof *mapped);
    *mapped = (struct peer_block){.block = {address, peer->backing + offset, size, emu_new_id()},
                                  .next = peer_blocks,
                                  .state = state,
                                  .exported_id = handle->block_id};
    peer_blocks = mapped;
    *region = add_import(mapped, handle);
    return EMU_IMPORT_OK;
}

static void unmap_block(struct peer_block *mapped)
{
    struct peer_block **link = &peer_blocks;
    while (*link != mapped)
        link = &(*link)->next;
    *link = mapped->next;
    munmap(mapped->block.address, mapped->block.size);
    mapped->state->importers--;
    free(mapped);
}

enum emu_import_result emu_import(const struct emu_ipc_handle *handle, int device, bool own_too,
                                  struct emu_region **region)
{
    if (handle->magic != EMU_IPC_MAGIC || handle->offset >= EMU_DEVICE_BYTES)
        return EMU_IMPORT_INVALID;
    if (handle->pid == getpid() && !own_too)
        return EMU_IMPORT_OWN;
    if (!emu_could_reach(device, handle->installed_number))
        return EMU_IMPORT_NO_PEER;
    const struct peer *peer = peer_of(handle);
    if (!peer)
        return cannot_reach_peer();

    struct block_state *state = block_state_at(peer->backing, handle->offset);
    *region = import_from_mapped_block(state, handle);
    enum emu_import_result result =
        *region ? EMU_IMPORT_OK : map_block(peer, state, handle, region);
    if (result == EMU_IMPORT_OK && (*region)->opens++ == 0)
        (*region)->device = device;
    return result;
}

void emu_close_import(struct emu_region *region)
{
    if (--region->opens > 0)
        return;
    emu_wait_for_device();
    struct peer_block *mapped = (struct peer_block *)region->block;
    emu_counts.mapped_peer_bytes -= region->size;
    emu_remove_region(region);
    if (--mapped->regions == 0)
        unmap_block(mapped);
}
