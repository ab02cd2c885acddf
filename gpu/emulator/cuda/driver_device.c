/* The devices: discrete PCIe GPUs with unified addressing and no GPUDirect RDMA. */
#include "device.h"
#include "driver.h"

#include <stdio.h>
#include <string.h>

static const struct {
    CUdevice_attribute attribute;
    int value;
} attributes[] = {
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_DEFAULT},
    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 114},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, INT32_MAX},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 2},
    {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
    {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0},
    {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
    {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 0},
    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, 0},
    {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0},
#if CUDA_VERSION >= 12030
    {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED, 0},
#endif
    {CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED, 0},
    {CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED, 0},
    {CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, 0},
};

CUresult driver_need_device(CUdevice device)
{
    RETURN_IF_ERROR(driver_need_init());
    return emu_is_device(device) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* Copies a fact about the device to the caller. */
static CUresult answer(CUdevice device, void *to, const void *fact, size_t size)
{
    RETURN_IF_ERROR(driver_need_device(device));
    if (!to)
        return CUDA_ERROR_INVALID_VALUE;
    memcpy(to, fact, size);
    return CUDA_SUCCESS;
}

static CUresult answer_text(CUdevice device, char *to, int capacity, const char *text)
{
    RETURN_IF_ERROR(driver_need_device(device));
    if (!to || capacity <= 0)
        return CUDA_ERROR_INVALID_VALUE;
    snprintf(to, (size_t)capacity, "%s", text);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    return answer(0, count, &(int){emu_device_count()}, sizeof *count);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return answer(ordinal, device, &ordinal, sizeof *device);
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device)
{
    return answer_text(device, name, capacity, DEVICE_NAME);
}

static int bus_of(CUdevice device)
{
    return FIRST_PCI_BUS + emu_installed_number(device);
}

CUresult cuDeviceGetPCIBusId(char *id, int capacity, CUdevice device)
{
    RETURN_IF_ERROR(driver_need_device(device));
    char text[24];
    snprintf(text, sizeof text, PCI_ID_FORMAT, bus_of(device));
    return answer_text(device, id, capacity, text);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    return answer(device, bytes, &(size_t){EMU_DEVICE_BYTES}, sizeof *bytes);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++)
        if (attributes[i].attribute == attribute)
            return answer(device, value, &attributes[i].value, sizeof *value);
    RETURN_IF_ERROR(driver_need_device(device));
    if (attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)
        return answer(device, value, &(int){bus_of(device)}, sizeof *value);
    return driver_unmodelled_value("cuDeviceGetAttribute", attribute);
}

CUresult cuDeviceCanAccessPeer(int *can_access, CUdevice device, CUdevice peer)
{
    RETURN_IF_ERROR(driver_need_device(device));
    RETURN_IF_ERROR(driver_need_device(peer));
    return answer(device, can_access, &(int){emu_are_peers(device, peer)}, sizeof *can_access);
}

/* Libraries built with CUDA 12 use the plain name, and those built with 13 the other. */
#undef cuDeviceGetUuid
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    RETURN_IF_ERROR(driver_need_device(device));
    char text[32];
    snprintf(text, sizeof text, DEVICE_UUID_FORMAT, emu_installed_number(device));
    return answer(device, uuid, text, sizeof *uuid);
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    return cuDeviceGetUuid(uuid, device);
}
