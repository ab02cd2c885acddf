/* Device memory of other processes on this host, reached through the owner's descriptor. */
#include "arena.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A peer's whole device is mapped once, so its pages are faulted in once. */
static struct peer {
    struct peer *next;
    int pid, descriptor;
    char *backing;
} * peers;

struct emu_ipc_handle emu_export(const struct emu_region *region)
{
    return (struct emu_ipc_handle){
        .magic = EMU_IPC_MAGIC,
        .pid = getpid(),
        .descriptor = emu_device_memory.descriptor,
        .offset = (uint64_t)(region->backing - emu_device_memory.backing),
        .size = region->size,
        .id = region->id,
    };
}

static struct peer *peer_of(const struct emu_ipc_handle *handle)
{
    for (struct peer *peer = peers; peer; peer = peer->next)
        if (peer->pid == handle->pid)
            return peer;

    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", handle->pid, handle->descriptor);
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    char *backing = mmap(NULL, ARENA_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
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

enum emu_import_result emu_import(const struct emu_ipc_handle *handle, bool own_too,
                                  struct emu_region **region)
{
    if (handle->magic != EMU_IPC_MAGIC || handle->offset >= EMU_DEVICE_BYTES)
        return EMU_IMPORT_INVALID;
    if (handle->pid == getpid() && !own_too)
        return EMU_IMPORT_OWN;
    const struct peer *peer = peer_of(handle);
    if (!peer)
        return cannot_reach_peer();

    const volatile uint64_t *live_id = arena_live_id(peer->backing, handle->offset);
    *region = emu_imported_region(live_id, handle->id);
    if (!*region) {
        if (*live_id != handle->id)
            return EMU_IMPORT_INVALID;
        void *address = mmap(NULL, handle->size, PROT_NONE, MAP_SHARED, peer->descriptor,
                             (off_t)handle->offset);
        if (address == MAP_FAILED)
            return cannot_reach_peer();
        *region =
            emu_add_region(EMU_IMPORTED, address, peer->backing + handle->offset, handle->size);
        (*region)->import.live_id = live_id;
        (*region)->import.id = handle->id;
        emu_show_to_cpu(*region);
        emu_counts.mapped_peer_bytes += handle->size;
    }
    (*region)->import.opens++;
    return EMU_IMPORT_OK;
}

void emu_close_import(struct emu_region *region)
{
    if (--region->import.opens > 0)
        return;
    emu_wait_for_device();
    void *address = region->address;
    size_t size = region->size;
    emu_counts.mapped_peer_bytes -= size;
    emu_remove_region(region);
    munmap(address, size);
}
