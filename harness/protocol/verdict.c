#include "verdict.h"

#include <string.h>

const char *const outcome_names[OUTCOME_COUNT] = {
    [OUTCOME_PASS] = "pass",
    [OUTCOME_OBSERVED] = "observed",
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_HANG] = "hang",
    [OUTCOME_CRASH] = "crash",
    [OUTCOME_VIOLATION] = "violation",
    [OUTCOME_WRONG_DATA] = "wrong-data",
    [OUTCOME_ERROR] = "error",
    [OUTCOME_HOST_ACCESS] = "host-access",
    [OUTCOME_INCONCLUSIVE] = "inconclusive",
};

const char *const profile_names[PROFILE_COUNT] = {"quick", "default", "full"};

int name_index(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

void verdict_merge(struct verdict *into, const struct verdict *other)
{
    struct verdict merged = other->outcome > into->outcome ? *other : *into;
    merged.idle = into->idle || other->idle;
    merged.taints_job = into->taints_job || other->taints_job;
    merged.leaves_job = into->leaves_job || other->leaves_job;
    merged.touched_by_cpu = into->touched_by_cpu || other->touched_by_cpu;
    merged.runtime_copies = into->runtime_copies + other->runtime_copies;
    merged.ipc_copies = into->ipc_copies + other->ipc_copies;
    *into = merged;
}

void copy_string(char *to, uint64_t capacity, const char *from)
{
    size_t length = strnlen(from, capacity - 1);
    memmove(to, from, length);
    to[length] = '\0';
}
