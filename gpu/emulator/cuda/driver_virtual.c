/* Virtual memory management: device memory that is created and mapped in separate steps. */
#include "driver.h"

#include <stdlib.h>
#include <sys/mman.h>

#define GRANULARITY EMU_BLOCK_BYTES

struct physical {
    CUmemAllocationProp properties;
    size_t offset, size;
    int references; /* handles and mappings */
};

static struct reservation {
    struct reservation *next;
    struct driver_range range;
} * reservations;

/* Points at NULL if no reservation holds the address. */
static struct reservation **link_to_reservation(CUdeviceptr pointer)
{
    struct reservation **link = &reservations;
    while (*link && pointer - (CUdeviceptr)(*link)->range.address >= (*link)->range.size)
        link = &(*link)->next;
    return link;
}

struct driver_range driver_reservation_at(const void *address)
{
    const struct reservation *reservation = *link_to_reservation((CUdeviceptr)address);
    return reservation ? reservation->range : (struct driver_range){NULL, 0};
}

static struct emu_region *mapping_at(CUdeviceptr pointer)
{
    struct emu_region *region = emu_region_at((void *)pointer);
    return region && region->kind == EMU_MAPPED ? region : NULL;
}

static CUresult check_location(const CUmemLocation *location)
{
    if (location->type != CU_MEM_LOCATION_TYPE_DEVICE)
        return driver_unmodelled("virtual memory on the host");
    return driver_need_device(location->id);
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option)
{
    (void)option;
    RETURN_IF_ERROR(driver_need_init());
    if (!granularity || !properties)
        return CUDA_ERROR_INVALID_VALUE;
    *granularity = GRANULARITY;
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *pointer, size_t size, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags)
{
    (void)hint;
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (!pointer || size == 0 || size % GRANULARITY || alignment & (alignment - 1) || flags)
        return CUDA_ERROR_INVALID_VALUE;
    if (alignment < GRANULARITY)
        alignment = GRANULARITY;
    char *range = emu_reserve(size, alignment, PROT_NONE);
    if (!range)
        return CUDA_ERROR_OUT_OF_MEMORY;
    struct reservation *reservation = emu_new(sizeof *reservation);
    *reservation = (struct reservation){reservations, {range, size}};
    reservations = reservation;
    *pointer = (CUdeviceptr)range;
    return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t size)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    struct reservation **link = link_to_reservation(pointer);
    struct reservation *reservation = *link;
    if (!reservation || (CUdeviceptr)reservation->range.address != pointer ||
        reservation->range.size != size || emu_overlapping((void *)pointer, size))
        return CUDA_ERROR_INVALID_VALUE;
    *link = reservation->next;
    free(reservation);
    munmap((void *)pointer, size);
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (!handle || !properties || size == 0 || size % GRANULARITY || flags)
        return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_ERROR(check_location(&properties->location));
    /* A true answer, not a limit: the device's attributes offer no shareable handle type. */
    if (properties->requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE)
        return CUDA_ERROR_NOT_SUPPORTED;
    size_t offset = emu_create_physical(size);
    if (offset == SIZE_MAX)
        return CUDA_ERROR_OUT_OF_MEMORY;
    struct physical *physical = emu_new(sizeof *physical);
    *physical = (struct physical){*properties, offset, size, 1};
    *handle = (CUmemGenericAllocationHandle)physical;
    return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    struct physical *physical = (struct physical *)handle;
    if (!physical)
        return CUDA_ERROR_INVALID_VALUE;
    if (--physical->references == 0) {
        emu_release_physical(physical->offset, physical->size);
        free(physical);
    }
    return CUDA_SUCCESS;
}

CUresult hookable_map(CUdeviceptr pointer, size_t size, size_t offset,
                      CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    struct physical *physical = (struct physical *)handle;
    if (!physical || offset || flags || (pointer | size) % GRANULARITY || size > physical->size ||
        !*link_to_reservation(pointer) || emu_overlapping((void *)pointer, size))
        return CUDA_ERROR_INVALID_VALUE;
    struct emu_region *region = emu_map_physical((void *)pointer, physical->offset, size);
    if (!region)
        return CUDA_ERROR_OUT_OF_MEMORY;
    region->owner = physical;
    region->device = physical->properties.location.id;
    region->no_access = true;
    physical->references++;
    return CUDA_SUCCESS;
}

/* The range must be exactly one mapping, or several that adjoin. */
static CUresult need_whole_mappings(CUdeviceptr pointer, size_t size)
{
    RETURN_IF_ERROR(driver_need_init());
    do {
        const struct emu_region *region = mapping_at(pointer);
        if (!region || (CUdeviceptr)region->address != pointer || size < region->size)
            return CUDA_ERROR_INVALID_VALUE;
        pointer += region->size;
        size -= region->size;
    } while (size > 0);
    return CUDA_SUCCESS;
}

CUresult hookable_unmap(CUdeviceptr pointer, size_t size)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(need_whole_mappings(pointer, size));
    for (struct emu_region *region; (region = emu_overlapping((void *)pointer, size));) {
        void *physical = region->owner;
        emu_unmap_physical(region);
        cuMemRelease((CUmemGenericAllocationHandle)physical);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr pointer, size_t size, const CUmemAccessDesc *access,
                        size_t count)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(need_whole_mappings(pointer, size));
    if (!access || count == 0)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count; i++) {
        RETURN_IF_ERROR(check_location(&access[i].location));
        if (access[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READ)
            return driver_unmodelled("read-only device memory");
    }
    /* Access is not kept for each device, so the last entry decides for all. */
    for (size_t done = 0; done < size;) {
        struct emu_region *region = emu_region_at((void *)(pointer + done));
        region->no_access = access[count - 1].flags == CU_MEM_ACCESS_FLAGS_PROT_NONE;
        done += region->size;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                        CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    const struct emu_region *region = mapping_at(pointer);
    if (!flags || !location || !region)
        return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_ERROR(check_location(location));
    *flags = region->no_access ? CU_MEM_ACCESS_FLAGS_PROT_NONE : CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    return CUDA_SUCCESS;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *address)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    const struct emu_region *region = mapping_at((CUdeviceptr)address);
    if (!handle || !region)
        return CUDA_ERROR_INVALID_VALUE;
    struct physical *physical = region->owner;
    physical->references++;
    *handle = (CUmemGenericAllocationHandle)physical;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!properties || !handle)
        return CUDA_ERROR_INVALID_VALUE;
    *properties = ((struct physical *)handle)->properties;
    return CUDA_SUCCESS;
}
