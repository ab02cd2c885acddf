/*
 * Shared by the files of libcudart.so.N. Like the real runtime it works through the driver, so
 * that hooks on the driver see its allocations. It is built once for each major version's headers.
 */
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#define INTERNAL __attribute__((visibility("hidden")))

/* Returns a driver's result as the runtime's, and keeps an error for cudaGetLastError. */
INTERNAL cudaError_t runtime_result(CUresult result);
/* Starts the driver and makes the primary context current, as the first use of the device does. */
INTERNAL void runtime_enter(void);
/* Records the call and returns "not supported". */
INTERNAL cudaError_t runtime_unmodelled(const char *call);

/* A driver call with the runtime's implicit start-up and error keeping. */
#define THROUGH_DRIVER(call) (runtime_enter(), runtime_result(call))
