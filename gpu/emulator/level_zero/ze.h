/* Shared by the files of libze_loader.so.1, which stands in for the loader and Intel's driver. */
#pragma once

#include "gpu/emulator/core/core.h"

#include <level_zero/ze_api.h>

#define INTERNAL __attribute__((visibility("hidden")))

INTERNAL bool ze_is_up(void);
/* Records the call and returns "unsupported feature". */
INTERNAL ze_result_t ze_unmodelled(const char *call);

INTERNAL ze_device_handle_t ze_handle_of(int device);
INTERNAL int ze_device_of(ze_device_handle_t handle); /* -1 if it is none */

/* The head of every function: takes the core's lock, and checks its handles and its pointers. */
#define ZE_ENTRY(has_handles, has_pointers)                                                        \
    EMU_LOCKED;                                                                                    \
    if (!ze_is_up())                                                                               \
        return ZE_RESULT_ERROR_UNINITIALIZED;                                                      \
    if (!(has_handles))                                                                            \
        return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;                                                \
    if (!(has_pointers))                                                                           \
    return ZE_RESULT_ERROR_INVALID_NULL_POINTER
