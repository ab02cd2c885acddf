/*
 * Allocation and IPC. Intel's IPC handle starts with a file descriptor of the allocation, which
 * callers pass between processes themselves and may map for the CPU. So here each device
 * allocation is a file of its own, and not a part of the core's blocks.
 */
#include "ze.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PAGE_BYTES ((size_t)64 << 10) /* of device memory */

struct handle {
    int descriptor;
    int installed_number;
};

/* A mapping that the CPU cannot use, for the caller, and another for copies. */
static struct emu_region *map_file(enum emu_kind kind, int device, int descriptor, size_t size)
{
    char *address = mmap(NULL, size, PROT_NONE, MAP_SHARED, descriptor, 0);
    if (address == MAP_FAILED)
        return NULL;
    char *backing =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
    if (backing == MAP_FAILED) {
        munmap(address, size);
        return NULL;
    }
    struct emu_region *region = emu_add_region(kind, address, backing, size);
    region->device = device;
    region->owner = (void *)(intptr_t)descriptor;
    return region;
}

static int descriptor_of(const struct emu_region *region)
{
    return (int)(intptr_t)region->owner;
}

static void unmap_file(struct emu_region *region)
{
    emu_wait_for_device();
    struct emu_region gone = *region;
    emu_remove_region(region);
    munmap(gone.address, gone.size);
    munmap(gone.backing, gone.size);
}

static struct emu_region *allocate_on_device(int device, size_t size)
{
    int descriptor = memfd_create("mpikinds-gpu", MFD_CLOEXEC);
    if (descriptor < 0) {
        ze_unmodelled("more allocations than a process may have open files");
        return NULL;
    }
    struct emu_region *region = ftruncate(descriptor, (off_t)size) == 0
                                    ? map_file(EMU_DEVICE, device, descriptor, size)
                                    : NULL;
    if (!region)
        close(descriptor);
    return region;
}

static ze_result_t allocate(enum emu_kind kind, int device, size_t size, size_t alignment,
                            void **pointer)
{
    if (size == 0 || size > EMU_DEVICE_BYTES)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (alignment & (alignment - 1))
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    if (alignment > (size_t)getpagesize())
        return ze_unmodelled("an alignment above a page");
    const struct emu_region *region =
        kind == EMU_DEVICE ? allocate_on_device(device, size) : emu_allocate(kind, device, size);
    *pointer = region ? region->address : NULL;
    return region               ? ZE_RESULT_SUCCESS
           : kind == EMU_PINNED ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *how,
                             size_t size, size_t alignment, ze_device_handle_t device,
                             void **pointer)
{
    ZE_ENTRY(context && ze_device_of(device) >= 0, how && pointer);
    return allocate(EMU_DEVICE, ze_device_of(device), size, alignment, pointer);
}

ze_result_t zeMemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *how,
                             const ze_host_mem_alloc_desc_t *how_on_host, size_t size,
                             size_t alignment, ze_device_handle_t device, void **pointer)
{
    ZE_ENTRY(context && (!device || ze_device_of(device) >= 0), how && how_on_host && pointer);
    return allocate(EMU_MANAGED, device ? ze_device_of(device) : 0, size, alignment, pointer);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *how,
                           size_t size, size_t alignment, void **pointer)
{
    ZE_ENTRY(context, how && pointer);
    return allocate(EMU_PINNED, 0, size, alignment, pointer);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *pointer)
{
    ZE_ENTRY(context, pointer);
    struct emu_region *region = emu_region_at(pointer);
    if (!region || region->address != pointer || region->kind == EMU_IMPORTED)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (region->kind != EMU_DEVICE) {
        emu_free(region);
        return ZE_RESULT_SUCCESS;
    }
    close(descriptor_of(region));
    unmap_file(region);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t context, const void *pointer,
                                    ze_memory_allocation_properties_t *properties,
                                    ze_device_handle_t *device)
{
    /* Without the validation layer, Intel's driver takes NULL as a pointer that it does not know.
     */
    ZE_ENTRY(context, properties);
    const struct emu_region *region = emu_region_at(pointer);
    properties->type = !region                       ? ZE_MEMORY_TYPE_UNKNOWN
                       : region->kind == EMU_MANAGED ? ZE_MEMORY_TYPE_SHARED
                       : region->kind == EMU_PINNED  ? ZE_MEMORY_TYPE_HOST
                                                     : ZE_MEMORY_TYPE_DEVICE;
    if (!region)
        return ZE_RESULT_SUCCESS;
    properties->id = region->id;
    properties->pageSize = PAGE_BYTES;
    if (device)
        *device = region->kind == EMU_PINNED ? NULL : ze_handle_of(region->device);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t context, const void *pointer, void **base,
                                 size_t *size)
{
    ZE_ENTRY(context, pointer);
    const struct emu_region *region = emu_region_at(pointer);
    if (!region)
        return ZE_RESULT_ERROR_UNKNOWN;
    if (base)
        *base = region->address;
    if (size)
        *size = region->size;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetIpcHandle(ze_context_handle_t context, const void *pointer,
                              ze_ipc_mem_handle_t *handle)
{
    ZE_ENTRY(context, pointer && handle);
    const struct emu_region *region = emu_region_at(pointer);
    if (!region)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (region->kind != EMU_DEVICE)
        return ze_unmodelled("zeMemGetIpcHandle of host, shared or imported memory");
    struct handle exported = {descriptor_of(region), emu_installed_number(region->device)};
    memset(handle, 0, sizeof *handle);
    memcpy(handle, &exported, sizeof exported);
    return ZE_RESULT_SUCCESS;
}

/* Of Level Zero 1.6. The descriptor stays open until the memory is freed. */
ze_result_t zeMemPutIpcHandle(ze_context_handle_t context, ze_ipc_mem_handle_t handle)
{
    (void)handle;
    ZE_ENTRY(context, true);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemOpenIpcHandle(ze_context_handle_t context, ze_device_handle_t device,
                               ze_ipc_mem_handle_t handle, ze_ipc_memory_flags_t flags,
                               void **pointer)
{
    (void)flags; /* hints for the cache */
    ZE_ENTRY(context && ze_device_of(device) >= 0, pointer);
    struct handle exported;
    struct stat file;
    memcpy(&exported, &handle, sizeof exported);
    if (fstat(exported.descriptor, &file) != 0 ||
        !emu_could_reach(ze_device_of(device), exported.installed_number))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    const struct emu_region *region =
        map_file(EMU_IMPORTED, ze_device_of(device), exported.descriptor, (size_t)file.st_size);
    if (!region)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    emu_counts.mapped_peer_bytes += region->size;
    *pointer = region->address;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemCloseIpcHandle(ze_context_handle_t context, const void *pointer)
{
    ZE_ENTRY(context, pointer);
    struct emu_region *region = emu_region_at(pointer);
    if (!region || region->kind != EMU_IMPORTED)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    emu_counts.mapped_peer_bytes -= region->size;
    unmap_file(region);
    return ZE_RESULT_SUCCESS;
}
