/* The GPUs that the driver, the runtime and NVML describe, by their installed numbers. */
#pragma once

#define DEVICE_NAME "mpikinds software GPU"
#define DEVICE_UUID_FORMAT "mpikinds-gpu-%03d"
#define FIRST_PCI_BUS 0xe1
#define PCI_ID_FORMAT "0000:%02X:00.0"
