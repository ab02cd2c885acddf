/* Where the first two ranks are, as that decides which path a library takes between them. */
#include "worker.h"

#include <string.h>
#include <unistd.h>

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
