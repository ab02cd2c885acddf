/*
 * libnvidia-ml.so.1, as far as UCX asks: GPUs with no NVLink and no fabric. nvml.h is missing from
 * many toolkit installations, so the few types are declared here. NVML sees every installed GPU.
 */
#include "device.h"
#include "gpu/emulator/core/core.h"

#include <stdio.h>

enum { NVML_SUCCESS = 0, NVML_INVALID_ARGUMENT = 2, NVML_NOT_SUPPORTED = 3 };

struct pci_info {
    char legacy_id[16];
    unsigned int domain, bus, device, device_id, subsystem_id;
    char id[32];
};

struct field_value {
    unsigned int field, scope;
    long long timestamp, latency;
    int type, result;
    unsigned long long value;
};

struct fabric_info {
    unsigned char cluster[16];
    int status;
    unsigned int clique;
    unsigned char state; /* 0 for a GPU that supports no fabric */
};

static char devices[EMU_MAX_DEVICES];

static bool is_device(const char *device)
{
    return (uintptr_t)device - (uintptr_t)devices < (uintptr_t)emu_installed_count();
}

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
    *count = (unsigned)emu_installed_count();
    return NVML_SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned int index, void **device)
{
    if (index >= (unsigned)emu_installed_count() || !device)
        return NVML_INVALID_ARGUMENT;
    *device = &devices[index];
    return NVML_SUCCESS;
}

int nvmlDeviceGetPciInfo_v3(const char *device, struct pci_info *info)
{
    if (!is_device(device) || !info)
        return NVML_INVALID_ARGUMENT;
    unsigned char bus = (unsigned char)(FIRST_PCI_BUS + (device - devices));
    *info = (struct pci_info){.bus = bus};
    snprintf(info->legacy_id, sizeof info->legacy_id, PCI_ID_FORMAT, bus);
    snprintf(info->id, sizeof info->id, "0000" PCI_ID_FORMAT, bus);
    return NVML_SUCCESS;
}

/* The call succeeds, and each field has a result of its own. */
int nvmlDeviceGetFieldValues(const char *device, int count, struct field_value *values)
{
    if (!is_device(device) || !values)
        return NVML_INVALID_ARGUMENT;
    for (int i = 0; i < count; i++)
        values[i] =
            (struct field_value){values[i].field, values[i].scope, .result = NVML_NOT_SUPPORTED};
    return NVML_SUCCESS;
}

int nvmlDeviceGetGpuFabricInfo(const char *device, struct fabric_info *info)
{
    if (!is_device(device) || !info)
        return NVML_INVALID_ARGUMENT;
    *info = (struct fabric_info){0};
    return NVML_SUCCESS;
}

/* This form starts with the version of the structure. */
int nvmlDeviceGetGpuFabricInfoV(const char *device, unsigned int *version)
{
    return nvmlDeviceGetGpuFabricInfo(device, version ? (struct fabric_info *)(version + 1) : NULL);
}

/* The device is the first argument of each of these. */
static int no_nvlink(const char *device)
{
    return is_device(device) ? NVML_NOT_SUPPORTED : NVML_INVALID_ARGUMENT;
}

#define ALIAS(name, body) __typeof__(body)(name) __attribute__((alias(#body)))
ALIAS(nvmlDeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2);
ALIAS(nvmlDeviceGetNvLinkRemotePciInfo, no_nvlink);
ALIAS(nvmlDeviceGetNvLinkRemotePciInfo_v2, no_nvlink);
