/* The errors that the software GPU can return. The driver and the runtime share their numbers. */
#pragma once

#include <stddef.h>

struct cuda_error {
    int number;
    const char *driver_name, *runtime_name, *text;
};

static inline const struct cuda_error *cuda_error_of(int number)
{
    static const struct cuda_error errors[] = {
        {0, "CUDA_SUCCESS", "cudaSuccess", "no error"},
        {1, "CUDA_ERROR_INVALID_VALUE", "cudaErrorInvalidValue", "invalid argument"},
        {2, "CUDA_ERROR_OUT_OF_MEMORY", "cudaErrorMemoryAllocation", "out of memory"},
        {3, "CUDA_ERROR_NOT_INITIALIZED", "cudaErrorInitializationError", "initialization error"},
        {100, "CUDA_ERROR_NO_DEVICE", "cudaErrorNoDevice", "no device"},
        {101, "CUDA_ERROR_INVALID_DEVICE", "cudaErrorInvalidDevice", "invalid device ordinal"},
        {201, "CUDA_ERROR_INVALID_CONTEXT", "cudaErrorDeviceUninitialized", "invalid context"},
        {205, "CUDA_ERROR_MAP_FAILED", "cudaErrorMapBufferObjectFailed", "mapping failed"},
        {217, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED", "cudaErrorPeerAccessUnsupported",
         "peer access is not supported between these two devices"},
        {400, "CUDA_ERROR_INVALID_HANDLE", "cudaErrorInvalidResourceHandle", "invalid handle"},
        {500, "CUDA_ERROR_NOT_FOUND", "cudaErrorSymbolNotFound", "not found"},
        {600, "CUDA_ERROR_NOT_READY", "cudaErrorNotReady", "device not ready"},
        {700, "CUDA_ERROR_ILLEGAL_ADDRESS", "cudaErrorIllegalAddress",
         "an illegal memory access was encountered"},
        {704, "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", "cudaErrorPeerAccessAlreadyEnabled",
         "peer access is already enabled"},
        {709, "CUDA_ERROR_CONTEXT_IS_DESTROYED", "cudaErrorContextIsDestroyed",
         "context is destroyed"},
        {712, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED", "cudaErrorHostMemoryAlreadyRegistered",
         "the memory is already registered"},
        {713, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED", "cudaErrorHostMemoryNotRegistered",
         "the memory is not registered"},
        {716, "CUDA_ERROR_MISALIGNED_ADDRESS", "cudaErrorMisalignedAddress", "misaligned address"},
        {801, "CUDA_ERROR_NOT_SUPPORTED", "cudaErrorNotSupported", "operation not supported"},
    };
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].number == number)
            return &errors[i];
    return NULL;
}
