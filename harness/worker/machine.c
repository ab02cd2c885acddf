/* What the machine is like: where the first two ranks are, and how fast its GPU answers. */
#include "harness/base/clock.h"
#include "worker.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONG_OUTPUT_BYTES (256 << 10)

const char *placement_of_ranks(const struct gpu_description *description)
{
    /* Not the library's idea of a node, which its settings can change. */
    struct {
        char host[256], bus[sizeof description->bus];
    } own = {0}, both[2];
    gethostname(own.host, sizeof own.host - 1);
    COPY_STRING(own.bus, description->bus);
    ranks_gather(&own, sizeof own, both);
    if (strcmp(both[0].host, both[1].host) != 0)
        return "two-hosts";
    return gpu && strcmp(both[0].bus, both[1].bus) == 0 ? "one-gpu" : "one-host";
}

double seconds_per_copy(void)
{
    enum { COPIES = 64 };
    int host[2] = {0};
    int *device;
    abandon_on(gpu->allocate(GPU_DEVICE, sizeof host, (void **)&device));
    abandon_on(gpu->copy(device, host, sizeof host));
    ranks_barrier();
    double start = seconds_now();
    /* Within the device is the dear way where ranks share it, as they must take turns for that. */
    for (int i = 0; i < COPIES; i++) {
        abandon_on(gpu->copy(&device[1], device, sizeof *host));
        abandon_on(gpu->copy(host, device, sizeof *host));
    }
    double seconds = (seconds_now() - start) / (2 * COPIES);
    abandon_on(gpu->release(GPU_DEVICE, sizeof host, device));
    return seconds;
}

/* A launcher that tags lines keeps an unfinished one, and gets slower the longer that grows. */
void end_long_output(void)
{
    static int counters = -2;
    static unsigned long long written;
    if (counters == -2)
        counters = open("/proc/self/io", O_RDONLY | O_CLOEXEC);
    char text[96] = "";
    const char *count =
        pread(counters, text, sizeof text - 1, 0) > 0 ? strstr(text, "wchar:") : NULL;
    unsigned long long now = count ? strtoull(count + strlen("wchar:"), NULL, 10) : 0;
    if (now - written > LONG_OUTPUT_BYTES) {
        fflush(stdout);
        fputc('\n', stderr);
        written = now;
    }
}
