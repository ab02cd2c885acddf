/* What became of a case, on one rank or on all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* In rising order of precedence when ranks differ. */
enum outcome {
    OUTCOME_PASS,
    OUTCOME_OBSERVED,
    OUTCOME_SKIPPED,
    OUTCOME_HANG,
    OUTCOME_CRASH,
    OUTCOME_VIOLATION,
    OUTCOME_WRONG_DATA,
    OUTCOME_ERROR,
    OUTCOME_HOST_ACCESS,
    OUTCOME_INCONCLUSIVE,
    OUTCOME_COUNT
};

/* The reading of an open question whose case failed. */
#define FAILS "fails"

enum profile { PROFILE_QUICK, PROFILE_DEFAULT, PROFILE_FULL, PROFILE_COUNT };

extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const profile_names[PROFILE_COUNT];

/* The index of a name in one of those lists, or -1. */
int name_index(const char *name, const char *const *names, int count);

static inline bool is_failure(enum outcome outcome)
{
    return outcome >= OUTCOME_HANG && outcome <= OUTCOME_HOST_ACCESS;
}

/* Plain bytes, so that ranks can send it to each other. */
struct verdict {
    enum outcome outcome;
    bool idle;       /* the case turned out to move no data in the memory under test */
    bool taints_job; /* the library's state is in doubt after this */
    bool leaves_job; /* no case may follow; only the ranks need to know */
    /* On the software GPU: the library's copies through the runtime, and its accesses by the CPU.
     */
    uint64_t runtime_copies, ipc_copies;
    bool touched_by_cpu;
    char skip_reason[16];
    char blocked_by[48]; /* the prerequisite that was running when the case failed */
    char reading[64];
    char message[640];
};

/* Keeps the outcome with the higher precedence, and on a tie the earlier one. */
void verdict_merge(struct verdict *into, const struct verdict *other);

/* Copies as much of a string as fits an array. */
#define COPY_STRING(array, string) copy_string(array, sizeof(array), string)
void copy_string(char *to, uint64_t capacity, const char *from);
