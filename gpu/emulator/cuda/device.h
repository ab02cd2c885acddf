/* The one GPU that the driver, the runtime and NVML describe. */
#pragma once

#define DEVICE_NAME "mpikinds software GPU"
#define DEVICE_UUID "mpikinds-gpu-000"
#define DEVICE_PCI_BUS 0xe1
#define DEVICE_PCI_ID "0000:E1:00.0"
