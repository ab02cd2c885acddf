/* The allocators of device, managed and page-locked memory. */
#include "driver.h"

#define PITCH_ALIGNMENT 512

static struct CUmemPoolHandle_st {
    char unused;
} default_pools[EMU_MAX_DEVICES];

CUmemoryPool driver_default_pool(CUdevice device)
{
    return &default_pools[device];
}

static CUresult allocate_on(CUdevice device, CUdeviceptr *pointer, enum emu_kind kind, size_t size)
{
    EMU_LOCKED;
    if (!pointer || size == 0)
        return CUDA_ERROR_INVALID_VALUE;
    struct emu_region *region = emu_allocate(kind, device, size);
    if (!region)
        return CUDA_ERROR_OUT_OF_MEMORY;
    region->context = driver_current_context();
    *pointer = (CUdeviceptr)region->address;
    return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *pointer, enum emu_kind kind, size_t size)
{
    return allocate_on(driver_current_device(), pointer, kind, size);
}

/* `kinds` has a bit for each kind of allocation that the caller may free. */
static CUresult release(const void *address, unsigned kinds)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (!address)
        return CUDA_SUCCESS;
    struct emu_region *region = emu_region_at(address);
    if (!region || region->address != address || !(kinds & 1U << region->kind))
        return CUDA_ERROR_INVALID_VALUE;
    emu_free(region);
    return CUDA_SUCCESS;
}

CUresult hookable_alloc(CUdeviceptr *pointer, size_t size)
{
    RETURN_IF_ERROR(driver_need_context());
    return allocate(pointer, EMU_DEVICE, size);
}

CUresult hookable_alloc_pitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                              unsigned int element_size)
{
    RETURN_IF_ERROR(driver_need_context());
    if (!pitch || (element_size != 4 && element_size != 8 && element_size != 16))
        return CUDA_ERROR_INVALID_VALUE;
    size_t row = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t size;
    if (row < width || __builtin_mul_overflow(row, height, &size))
        return CUDA_ERROR_OUT_OF_MEMORY;
    RETURN_IF_ERROR(allocate(pointer, EMU_DEVICE, size));
    *pitch = row;
    return CUDA_SUCCESS;
}

CUresult hookable_alloc_managed(CUdeviceptr *pointer, size_t size, unsigned int flags)
{
    RETURN_IF_ERROR(driver_need_context());
    if (flags != CU_MEM_ATTACH_GLOBAL && flags != CU_MEM_ATTACH_HOST)
        return CUDA_ERROR_INVALID_VALUE;
    return allocate(pointer, EMU_MANAGED, size);
}

CUresult hookable_alloc_async(CUdeviceptr *pointer, size_t size, CUstream handle)
{
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return allocate_on(driver_device_of_stream(stream), pointer, EMU_POOLED, size);
}

CUresult hookable_free(CUdeviceptr pointer)
{
    return release((void *)pointer, 1U << EMU_DEVICE | 1U << EMU_POOLED | 1U << EMU_MANAGED);
}

CUresult hookable_free_async(CUdeviceptr pointer, CUstream handle)
{
    struct emu_stream *stream;
    RETURN_IF_ERROR(driver_stream(handle, &stream));
    return release((void *)pointer, 1U << EMU_DEVICE | 1U << EMU_POOLED);
}

void driver_free_memory_of(CUcontext context)
{
    emu_wait_for_device();
    const char *next = NULL;
    for (struct emu_region *region; (region = emu_region_from(next));) {
        next = region->address + region->size;
        if (region->context != context)
            continue;
        switch (region->kind) {
        case EMU_POOLED:
        case EMU_MAPPED: break; /* these belong to no context */
        case EMU_REGISTERED: emu_remove_region(region); break;
        case EMU_IMPORTED:
            region->opens = 1;
            emu_close_import(region);
            break;
        default: emu_free(region);
        }
    }
}

CUresult cuMemGetInfo(size_t *unused, size_t *total)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (unused)
        *unused = emu_unused_physical();
    if (total)
        *total = EMU_DEVICE_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location)
{
    RETURN_IF_ERROR(driver_need_init());
    if (!flags || !pool || !location || location->type != CU_MEM_LOCATION_TYPE_DEVICE)
        return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_ERROR(driver_need_device(location->id));
    *flags = pool == driver_default_pool(location->id) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                                       : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned int flags)
{
    RETURN_IF_ERROR(driver_need_context());
    if (!pointer || flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                              CU_MEMHOSTALLOC_WRITECOMBINED))
        return CUDA_ERROR_INVALID_VALUE;
    CUdeviceptr address = 0;
    if (size)
        RETURN_IF_ERROR(allocate(&address, EMU_PINNED, size));
    *pointer = (void *)address;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void **pointer, size_t size)
{
    return cuMemHostAlloc(pointer, size, 0);
}

CUresult hookable_free_host(void *pointer)
{
    return release(pointer, 1U << EMU_PINNED);
}

CUresult cuMemHostRegister(void *pointer, size_t size, unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    if (flags & CU_MEMHOSTREGISTER_IOMEMORY)
        return driver_unmodelled("cuMemHostRegister of I/O memory");
    if (!pointer || size == 0)
        return CUDA_ERROR_INVALID_VALUE;
    const struct emu_region *known = emu_overlapping(pointer, size);
    if (known)
        return known->kind == EMU_REGISTERED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                             : CUDA_ERROR_INVALID_VALUE;
    struct emu_region *region = emu_add_region(EMU_REGISTERED, pointer, pointer, size);
    region->context = driver_current_context();
    region->device = driver_current_device();
    return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    struct emu_region *region = emu_region_at(pointer);
    if (!region)
        return CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
    if (region->kind != EMU_REGISTERED || region->address != pointer)
        return CUDA_ERROR_INVALID_VALUE;
    emu_wait_for_device();
    emu_remove_region(region);
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *device_pointer, void *pointer, unsigned int flags)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    const struct emu_region *region = emu_region_at(pointer);
    if (!device_pointer || flags != 0 || !region || emu_on_device(region))
        return CUDA_ERROR_INVALID_VALUE;
    *device_pointer = (CUdeviceptr)pointer;
    return CUDA_SUCCESS;
}
