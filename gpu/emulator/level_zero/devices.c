/* One driver, with GPUs of one tile and three groups of engines, as a Data Center GPU Max has. */
#include "ze.h"

#include <stdio.h>
#include <string.h>

#define FIRST_PCI_BUS 0xa1

static char driver, devices[EMU_MAX_DEVICES];
static bool is_up;

bool ze_is_up(void)
{
    return is_up;
}

ze_result_t ze_unmodelled(const char *call)
{
    bool about_kernel = strstr(call, "Kernel") || strstr(call, "zeModule");
    emu_report_limit(about_kernel ? EMULATOR_KERNEL : EMULATOR_UNMODELLED, call);
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

ze_device_handle_t ze_handle_of(int device)
{
    return (ze_device_handle_t)&devices[device];
}

int ze_device_of(ze_device_handle_t handle)
{
    uintptr_t device = (uintptr_t)handle - (uintptr_t)devices;
    return device < (uintptr_t)emu_device_count() ? (int)device : -1;
}

ze_result_t zeInit(ze_init_flags_t flags)
{
    EMU_LOCKED;
    emu_find_devices("ZE_AFFINITY_MASK");
    is_up |= emu_device_count() > 0 && flags != ZE_INIT_FLAG_VPU_ONLY;
    return is_up ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

/* The way of all lists: a count of 0 asks how many there are. Returns how many to write. */
static uint32_t fitting(uint32_t *count, uint32_t available, const void *list)
{
    bool wants_some = *count > 0 && list;
    if (*count == 0 || *count > available)
        *count = available;
    return wants_some ? *count : 0;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers)
{
    ZE_ENTRY(true, count);
    if (fitting(count, 1, drivers))
        *drivers = (ze_driver_handle_t)&driver;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t handle, ze_api_version_t *version)
{
    ZE_ENTRY(handle, version);
    *version = ZE_API_VERSION_CURRENT;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t handle, ze_driver_properties_t *properties)
{
    ZE_ENTRY(handle, properties);
    *properties =
        (ze_driver_properties_t){properties->stype, properties->pNext, .driverVersion = 1};
    return ZE_RESULT_SUCCESS;
}

/* Of Level Zero 1.6. */
ze_result_t zeDriverGetLastErrorDescription(ze_driver_handle_t handle, const char **text)
{
    ZE_ENTRY(handle, text);
    *text = "";
    return ZE_RESULT_SUCCESS;
}

/* Importing host memory only makes copies faster. It stays unknown to the queries. */
static ze_result_t import_or_release(ze_driver_handle_t handle, const void *pointer)
{
    ZE_ENTRY(handle, pointer);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t base_of_import(void)
{
    return ze_unmodelled("zexDriverGetHostPointerBaseAddress");
}

/* Intel's extensions for several tiles are not there, which is an answer that callers expect. */
ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t handle, const char *name,
                                                void **function)
{
    ZE_ENTRY(handle, name && function);
    if (strcmp(name, "zexDriverImportExternalPointer") == 0 ||
        strcmp(name, "zexDriverReleaseImportedPointer") == 0)
        *function = (void *)import_or_release;
    else if (strcmp(name, "zexDriverGetHostPointerBaseAddress") == 0)
        *function = (void *)base_of_import;
    else
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t handle, uint32_t *count, ze_device_handle_t *handles)
{
    ZE_ENTRY(handle, count);
    for (uint32_t i = fitting(count, (uint32_t)emu_device_count(), handles); i-- > 0;)
        handles[i] = ze_handle_of((int)i);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t handle, uint32_t *count,
                                  ze_device_handle_t *tiles)
{
    ZE_ENTRY(ze_device_of(handle) >= 0, count);
    fitting(count, 0, tiles);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetStatus(ze_device_handle_t handle)
{
    ZE_ENTRY(ze_device_of(handle) >= 0, true);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t handle, ze_device_properties_t *properties)
{
    ZE_ENTRY(ze_device_of(handle) >= 0, properties);
    *properties = (ze_device_properties_t){
        properties->stype,
        properties->pNext,
        ZE_DEVICE_TYPE_GPU,
        .vendorId = 0x8086,
        .maxMemAllocSize = EMU_DEVICE_BYTES,
        .uuid.id = {1 + (uint8_t)emu_installed_number(ze_device_of(handle))},
        .name = "mpikinds software GPU (Level Zero)"};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t handle, ze_pci_ext_properties_t *pci)
{
    ZE_ENTRY(ze_device_of(handle) >= 0, pci);
    uint32_t bus = FIRST_PCI_BUS + (uint32_t)emu_installed_number(ze_device_of(handle));
    *pci = (ze_pci_ext_properties_t){pci->stype, pci->pNext, {.bus = bus}, {-1, -1, -1}};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceCanAccessPeer(ze_device_handle_t handle, ze_device_handle_t peer,
                                  ze_bool_t *can_access)
{
    ZE_ENTRY(ze_device_of(handle) >= 0 && ze_device_of(peer) >= 0, can_access);
    *can_access = emu_could_reach(ze_device_of(handle), emu_installed_number(ze_device_of(peer)));
    return ZE_RESULT_SUCCESS;
}

/* For computing, the main copy engine, and the link copy engines. */
ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t handle, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups)
{
    static const uint32_t queues[] = {4, 1, 7};
    ZE_ENTRY(ze_device_of(handle) >= 0, count);
    for (uint32_t i = fitting(count, 3, groups); i-- > 0;) {
        groups[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                          (i == 0 ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        groups[i].maxMemoryFillPatternSize = 1;
        groups[i].numQueues = queues[i];
    }
    return ZE_RESULT_SUCCESS;
}

/*
 * As in Intel's driver, each context of a process knows the memory of the others, which MPICH
 * relies on. So a context has no state.
 */
ze_result_t zeContextCreate(ze_driver_handle_t handle, const ze_context_desc_t *description,
                            ze_context_handle_t *context)
{
    ZE_ENTRY(handle, description && context);
    *context = (ze_context_handle_t)emu_new_id();
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextDestroy(ze_context_handle_t context)
{
    ZE_ENTRY(context, true);
    return ZE_RESULT_SUCCESS;
}
