/* What the driver says about a pointer. This is how an MPI tells device memory from host memory. */
#include "driver.h"

#include <unistd.h>

/* For mapped memory, this is all the addresses that were reserved together. */
static struct driver_range range_of(const struct emu_region *region)
{
    return region->kind == EMU_MAPPED ? driver_reservation_at(region->address)
                                      : (struct driver_range){region->address, region->size};
}

/* A region that lies in no block is mapped by itself, in whole pages. */
static struct emu_block mapping_of(const struct emu_region *region)
{
    if (region->block)
        return *region->block;
    size_t page = (size_t)getpagesize();
    uintptr_t start = (uintptr_t)region->address / page * page;
    uintptr_t end = ((uintptr_t)region->address + region->size + page - 1) / page * page;
    return (struct emu_block){.address = (char *)start, .size = end - start, .id = region->id};
}

/* `region` is NULL for memory that the driver does not know, which gets the defaults. */
static CUresult describe(void *data, CUpointer_attribute attribute, const struct emu_region *region,
                         CUdeviceptr pointer)
{
    static const struct emu_region unknown = {.kind = EMU_REGISTERED};
    bool known = region != NULL;
    if (!known)
        region = &unknown;
    bool managed = region->kind == EMU_MANAGED;
    bool has_context = known && region->kind != EMU_POOLED && region->kind != EMU_MAPPED;
    CUmemorytype type =
        emu_on_device(region) || managed ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;

    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(CUcontext *)data = has_context ? region->context : NULL;
        break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned *)data = known ? type : 0; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)data = known ? pointer : 0; break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        *(void **)data = emu_on_device(region) ? NULL : (void *)pointer;
        break;
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: *(unsigned *)data = region->sync_ops || managed; break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: *(unsigned long long *)data = region->id; break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)data = managed; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)data = known ? region->device : CU_DEVICE_INVALID;
        break;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        *(unsigned *)data = region->kind == EMU_DEVICE;
        break;
    /* For an unknown pointer, the real driver leaves these two as they were. */
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        if (known)
            *(void **)data = range_of(region).address;
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        if (known)
            *(size_t *)data = range_of(region).size;
        break;
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: *(void **)data = mapping_of(region).address; break;
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: *(size_t *)data = mapping_of(region).size; break;
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: *(uint64_t *)data = mapping_of(region).id; break;
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        *(unsigned *)data = known && !region->no_access ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE
                                                        : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE;
        break;
    case CU_POINTER_ATTRIBUTE_MAPPED: *(unsigned *)data = known; break;
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: *(uint64_t *)data = 0; break;
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: *(unsigned *)data = 0; break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        *(CUmemoryPool *)data =
            region->kind == EMU_POOLED ? driver_default_pool(region->device) : NULL;
        break;
    default: return driver_unmodelled_value("cuPointerGetAttribute", attribute);
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    const struct emu_region *region = emu_region_at((void *)pointer);
    if (!data || !region ||
        (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && emu_on_device(region)))
        return CUDA_ERROR_INVALID_VALUE;
    return describe(data, attribute, region, pointer);
}

/* Unlike the single query, this one succeeds for unknown pointers. */
CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes, void **data,
                                CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (count == 0 || !attributes || !data)
        return CUDA_ERROR_INVALID_VALUE;
    const struct emu_region *region = emu_region_at((void *)pointer);
    for (unsigned int i = 0; i < count; i++)
        RETURN_IF_ERROR(describe(data[i], attributes[i], region, pointer));
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    struct emu_region *region = emu_region_at((void *)pointer);
    if (!value || !region || attribute != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS)
        return CUDA_ERROR_INVALID_VALUE;
    /* As on hardware; UCX sets a flag of the context for such memory. */
    if (region->kind == EMU_MAPPED)
        return CUDA_ERROR_NOT_SUPPORTED;
    region->sync_ops = *(const unsigned *)value != 0;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr pointer)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_context());
    const struct emu_region *region = emu_region_at((void *)pointer);
    if (!region)
        return CUDA_ERROR_NOT_FOUND;
    if (base)
        *base = (CUdeviceptr)region->address;
    if (size)
        *size = region->size;
    return CUDA_SUCCESS;
}

CUresult cuMemRangeGetAttribute(void *data, size_t data_size, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t size)
{
    EMU_LOCKED;
    RETURN_IF_ERROR(driver_need_init());
    if (attribute != CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION)
        return driver_unmodelled_value("cuMemRangeGetAttribute", attribute);
    const struct emu_region *region = emu_region_at((void *)pointer);
    if (!data || data_size != sizeof(int) || size == 0 || !region || region->kind != EMU_MANAGED)
        return CUDA_ERROR_INVALID_VALUE;
    *(int *)data = CU_DEVICE_INVALID; /* no advice has been given */
    return CUDA_SUCCESS;
}
