/*
 * libnvidia-ml.so.1, as far as UCX asks: one GPU with no NVLink and no fabric. nvml.h is missing
 * from many toolkit installations, so the few types are declared here.
 */
#include "device.h"

#include <stdio.h>

enum { NVML_SUCCESS = 0, NVML_INVALID_ARGUMENT = 2, NVML_NOT_SUPPORTED = 3 };

struct pci_info {
    char legacy_id[16];
    unsigned int domain, bus, device, device_id, subsystem_id;
    char id[32];
};

static char the_device;

int nvmlInit_v2(void)
{
    return NVML_SUCCESS;
}

int nvmlShutdown(void)
{
    return NVML_SUCCESS;
}

const char *nvmlErrorString(int result)
{
    switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_NOT_SUPPORTED: return "Not Supported";
    default: return "Unknown Error";
    }
}

int nvmlDeviceGetCount_v2(unsigned int *count)
{
    if (!count)
        return NVML_INVALID_ARGUMENT;
    *count = 1;
    return NVML_SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned int index, void **device)
{
    if (index != 0 || !device)
        return NVML_INVALID_ARGUMENT;
    *device = &the_device;
    return NVML_SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(const void *device, struct pci_info *info)
{
    if (device != &the_device || !info)
        return NVML_INVALID_ARGUMENT;
    *info = (struct pci_info){.bus = DEVICE_PCI_BUS};
    snprintf(info->legacy_id, sizeof info->legacy_id, "%s", DEVICE_PCI_ID);
    snprintf(info->id, sizeof info->id, "0000%s", DEVICE_PCI_ID);
    return NVML_SUCCESS;
}

/* What a GPU without NVLink answers. The device is the first argument of each of these. */
static int no_nvlink(const void *device)
{
    return device == &the_device ? NVML_NOT_SUPPORTED : NVML_INVALID_ARGUMENT;
}

#define ALIAS(name, body) __typeof__(body)(name) __attribute__((alias(#body)))
ALIAS(nvmlDeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2);
ALIAS(nvmlDeviceGetFieldValues, no_nvlink);
ALIAS(nvmlDeviceGetNvLinkRemotePciInfo, no_nvlink);
ALIAS(nvmlDeviceGetNvLinkRemotePciInfo_v2, no_nvlink);
ALIAS(nvmlDeviceGetGpuFabricInfo, no_nvlink);
ALIAS(nvmlDeviceGetGpuFabricInfoV, no_nvlink);
