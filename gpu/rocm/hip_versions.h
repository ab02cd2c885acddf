/* The HIP runtime's header, and what differs between its versions. */
#pragma once

#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR >= 6
#define MEMORY_TYPE type
#else
#define MEMORY_TYPE memoryType
#endif

#if HIP_VERSION >= 50700000
#define MANAGED_TYPE hipMemoryTypeManaged
#else
#define MANAGED_TYPE hipMemoryTypeDevice /* and isManaged is set */
#endif
