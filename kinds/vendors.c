#include "vendors.h"

#include "grammar.h"

const struct vendor vendors[] = {GPU_VENDOR_ROWS{0}};

const char *const memory_kinds[MEMORY_KIND_COUNT + 1] = {
    "system", "mpi:alloc_mem", GPU_KIND_ROWS, "mpi:win_allocate", "mpi:win_allocate_shared", NULL,
};

const struct vendor *vendor_of(const char *kind)
{
    for (const struct vendor *vendor = vendors; vendor->name; vendor++)
        if (kinds_cover(vendor->name, kind))
            return vendor;
    return NULL;
}
