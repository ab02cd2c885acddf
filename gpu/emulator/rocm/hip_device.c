/* Start-up, errors and devices. */
#include "hip.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local hipError_t last_error;
static _Thread_local int current_device;

int hip_current_device(void)
{
    return current_device;
}

static void start(void)
{
    hsa_init();
}

void hip_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

hipError_t hip_result(hipError_t error)
{
    if (error != hipSuccess && error != hipErrorNotReady)
        last_error = error;
    return error;
}

hipError_t hip_unmodelled(const char *call)
{
    emu_report_limit(strstr(call, "Launch") ? EMULATOR_KERNEL : EMULATOR_UNMODELLED, call);
    return hip_result(hipErrorNotSupported);
}

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorIllegalAddress: return "an illegal memory access was encountered";
    case hipErrorNotSupported: return "operation not supported";
    default: return "unknown error";
    }
}

static hipError_t answer(int *place, int value)
{
    hip_enter();
    if (place)
        *place = value;
    return valid_if(place);
}

hipError_t hipGetDeviceCount(int *count)
{
    hip_enter();
    return emu_device_count() ? answer(count, emu_device_count()) : hip_result(hipErrorNoDevice);
}

hipError_t hipGetDevice(int *device)
{
    return answer(device, current_device);
}

hipError_t hipDriverGetVersion(int *version)
{
    return answer(version, HIP_VERSION);
}

hipError_t hipRuntimeGetVersion(int *version)
{
    return answer(version, HIP_VERSION);
}

static bool is_device(int device)
{
    hip_enter();
    return emu_is_device(device);
}

hipError_t hipSetDevice(int device)
{
    if (!is_device(device))
        return hip_result(hipErrorInvalidDevice);
    current_device = device;
    return hipSuccess;
}

static hipError_t answer_text(char *text, int capacity, int device, const char *value)
{
    if (!is_device(device))
        return hip_result(hipErrorInvalidDevice);
    return valid_if(text && capacity > 0 && snprintf(text, (size_t)capacity, "%s", value) >= 0);
}

hipError_t hipDeviceGetName(char *name, int capacity, hipDevice_t device)
{
    return answer_text(name, capacity, device, DEVICE_NAME);
}

hipError_t hipDeviceGetPCIBusId(char *id, int capacity, int device)
{
    char bus[24];
    snprintf(bus, sizeof bus, "0000:%02x:00.0", is_device(device) ? bus_of(device) : 0);
    return answer_text(id, capacity, device, bus);
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device)
{
    if (!is_device(device))
        return hip_result(hipErrorInvalidDevice);
    switch (attribute) {
    case hipDeviceAttributeManagedMemory:
    case hipDeviceAttributeCanMapHostMemory:
    case hipDeviceAttributeIsLargeBar: return answer(value, 1);
    default: return hip_unmodelled("an attribute of hipDeviceGetAttribute");
    }
}

/* Fields that are left at 0 include the default compute mode. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    if (!is_device(device) || !properties)
        return hip_result(properties ? hipErrorInvalidDevice : hipErrorInvalidValue);
    *properties = (hipDeviceProp_t){.name = DEVICE_NAME,
                                    .gcnArchName = "gfx90a",
                                    .totalGlobalMem = EMU_DEVICE_BYTES,
                                    .pciBusID = bus_of(device),
                                    .canMapHostMemory = 1,
                                    .managedMemory = 1,
                                    .isLargeBar = 1};
    return hipSuccess;
}

hipError_t hipDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    if (!is_device(device) || !is_device(peer))
        return hip_result(hipErrorInvalidDevice);
    return answer(can_access, emu_are_peers(device, peer));
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    HIP_ENTRY;
    if (flags)
        return valid_if(false);
    if (!is_device(peer) || !emu_are_peers(current_device, peer))
        return hip_result(hipErrorInvalidDevice);
    bool *is_enabled = emu_peer_is_enabled(current_device, peer);
    hipError_t error = *is_enabled ? hipErrorPeerAccessAlreadyEnabled : hipSuccess;
    *is_enabled = true;
    return hip_result(error);
}
