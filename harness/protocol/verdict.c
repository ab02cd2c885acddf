#include "verdict.h"

#include <stdlib.h>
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

const char *const profile_names[] = {"quick", "default", "full", "none"};
const char *const tier_names[] = {"", "everyday", "feature", "combination"};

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
    merged.interpreted_kernels = into->interpreted_kernels + other->interpreted_kernels;
    merged.modelled_kernels = into->modelled_kernels + other->modelled_kernels;
    COPY_STRING(merged.unmodelled, *into->unmodelled ? into->unmodelled : other->unmodelled);
    *into = merged;
}

#define PLACE(member) offsetof(struct verdict, member), sizeof((struct verdict){0}.member)

const struct verdict_field verdict_fields[VERDICT_FIELD_COUNT] = {
    {"signal", FIELD_NUMBER, PLACE(cause.signal)},
    {"error_class", FIELD_NUMBER, PLACE(cause.error_class)},
    {"function", FIELD_TEXT, PLACE(cause.function)},
    {"library", FIELD_TEXT, PLACE(cause.library)},
    {"buffer", FIELD_TEXT, PLACE(cause.buffer)},
    {"clause", FIELD_TEXT, PLACE(cause.clause)},
    {"idle", FIELD_FLAG, PLACE(idle)},
    {"taints_job", FIELD_FLAG, PLACE(taints_job)},
    {"leaves_job", FIELD_FLAG, PLACE(leaves_job)},
    {"touched_by_cpu", FIELD_FLAG, PLACE(touched_by_cpu)},
    {"runtime_copies", FIELD_NUMBER, PLACE(runtime_copies)},
    {"ipc_copies", FIELD_NUMBER, PLACE(ipc_copies)},
    {"interpreted_kernels", FIELD_NUMBER, PLACE(interpreted_kernels)},
    {"modelled_kernels", FIELD_NUMBER, PLACE(modelled_kernels)},
    {"unmodelled", FIELD_TEXT, PLACE(unmodelled)},
    {"reason", FIELD_TEXT, PLACE(reason)},
    {"blocked_by", FIELD_TEXT, PLACE(blocked_by)},
    {"reading", FIELD_TEXT, PLACE(reading)},
    {"message", FIELD_TEXT, PLACE(message)},
};

const char *verdict_text(const struct verdict *verdict, const struct verdict_field *field)
{
    return (const char *)verdict + field->offset;
}

uint64_t verdict_number(const struct verdict *verdict, const struct verdict_field *field)
{
    const void *member = verdict_text(verdict, field);
    return field->type == FIELD_FLAG ? *(const bool *)member : *(const uint64_t *)member;
}

void verdict_set(struct verdict *verdict, const struct verdict_field *field, const char *value)
{
    void *member = (char *)verdict + field->offset;
    switch (field->type) {
    case FIELD_FLAG: *(bool *)member = *value == '1' || *value == 't'; break;
    case FIELD_NUMBER: *(uint64_t *)member = strtoull(value, NULL, 10); break;
    case FIELD_TEXT: copy_string(member, field->size, value); break;
    }
}

void copy_string(char *to, uint64_t capacity, const char *from)
{
    size_t length = strnlen(from, capacity - 1);
    memmove(to, from, length);
    to[length] = '\0';
}
