/*
 * Level Zero memory, allocated as applications do: in a context of their own, which the MPI does
 * not know. The same module runs on hardware and emulated.
 */
#include "gpu/backend.h"

#include <level_zero/ze_api.h>
#include <pthread.h>
#include <stdio.h>

#define MAX_DEVICES 64
#define ALIGNMENT 256

static ze_context_handle_t context;
static ze_device_handle_t device;
/* Synchronous, and with a queue of its own, so a copy waits for nothing that the MPI left running.
 */
static ze_command_list_handle_t copies;
static pthread_mutex_t copies_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local char failure[256];

static bool ze_ok(ze_result_t result, const char *call)
{
    if (result != ZE_RESULT_SUCCESS)
        snprintf(failure, sizeof failure, "%s: error %#x", call, (unsigned)result);
    return result == ZE_RESULT_SUCCESS;
}

#define ZE(function, ...) ze_ok(function(__VA_ARGS__), #function)

static const char *outcome(bool ok)
{
    return ok ? NULL : failure;
}

/* Level Zero has no current device. */
static const char *use_device(int distance)
{
    (void)distance;
    return NULL;
}

static bool describe(ze_driver_handle_t driver, struct gpu_description *description)
{
    ze_device_properties_t properties = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_pci_ext_properties_t pci = {ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    ze_driver_properties_t of_driver = {ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_api_version_t version = 0;
    if (!ZE(zeDeviceGetProperties, device, &properties) ||
        !ZE(zeDevicePciGetPropertiesExt, device, &pci) ||
        !ZE(zeDriverGetProperties, driver, &of_driver) ||
        !ZE(zeDriverGetApiVersion, driver, &version))
        return false;
    snprintf(description->name, sizeof description->name, "%s", properties.name);
    snprintf(description->bus, sizeof description->bus, "%04x:%02x:%02x.%x",
             pci.address.domain & 0xffff, pci.address.bus & 0xff, pci.address.device & 0xff,
             pci.address.function & 0xf);
    snprintf(description->driver, sizeof description->driver, "%#x", of_driver.driverVersion);
    snprintf(description->runtime, sizeof description->runtime, "%u.%u", ZE_MAJOR_VERSION(version),
             ZE_MINOR_VERSION(version));
    return true;
}

static const char *start(int number, struct gpu_description *description)
{
    ze_driver_handle_t driver = NULL;
    ze_device_handle_t devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (zeInit(ZE_INIT_FLAG_GPU_ONLY) != ZE_RESULT_SUCCESS ||
        !ZE(zeDriverGet, &(uint32_t){1}, &driver) || !driver ||
        !ZE(zeDeviceGet, driver, &count, devices) || count == 0)
        return "Level Zero finds no GPU";
    device = devices[(uint32_t)number % count];
    description->count = (int)count;
    ze_command_queue_desc_t queue = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    return outcome(ZE(zeContextCreate, driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC},
                      &context) &&
                   ZE(zeCommandListCreateImmediate, context, device, &queue, &copies) &&
                   describe(driver, description));
}

static bool offers(enum gpu_allocator allocator)
{
    return allocator == GPU_DEVICE || allocator == GPU_MANAGED || allocator == GPU_HOST_PINNED;
}

static const char *allocate(enum gpu_allocator allocator, size_t size, void **memory)
{
    const ze_device_mem_alloc_desc_t on_device = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t on_host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    switch (allocator) {
    case GPU_DEVICE:
        return outcome(ZE(zeMemAllocDevice, context, &on_device, size, ALIGNMENT, device, memory));
    case GPU_MANAGED:
        return outcome(
            ZE(zeMemAllocShared, context, &on_device, &on_host, size, ALIGNMENT, device, memory));
    case GPU_HOST_PINNED:
        return outcome(ZE(zeMemAllocHost, context, &on_host, size, ALIGNMENT, memory));
    default: return "unknown allocator";
    }
}

static const char *release(enum gpu_allocator allocator, size_t size, void *memory)
{
    (void)allocator, (void)size;
    return outcome(ZE(zeMemFree, context, memory));
}

static const char *copy(void *to, const void *from, size_t size)
{
    pthread_mutex_lock(&copies_lock);
    bool ok = size == 0 || ZE(zeCommandListAppendMemoryCopy, copies, to, from, size, NULL, 0, NULL);
    pthread_mutex_unlock(&copies_lock);
    return outcome(ok);
}

static const char *restrictor_of(const void *address)
{
    ze_memory_allocation_properties_t properties = {ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    if (!address || !ZE(zeMemGetAllocProperties, context, address, &properties, NULL))
        return "";
    switch (properties.type) {
    case ZE_MEMORY_TYPE_DEVICE: return "device";
    case ZE_MEMORY_TYPE_SHARED: return "shared";
    case ZE_MEMORY_TYPE_HOST: return "host";
    default: return "";
    }
}

static const char *lasting_fault(void)
{
    return outcome(ZE(zeDeviceGetStatus, device));
}

const struct gpu_backend mpikinds_gpu_backend = {
    start, use_device, offers, allocate, release, copy, restrictor_of, lasting_fault,
};
