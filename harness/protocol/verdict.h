/* What became of a case, on one rank or on all. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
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

/* No profile lists a case of PROFILE_NONE: it runs only if its id is given. */
enum profile {
    PROFILE_QUICK,
    PROFILE_DEFAULT,
    PROFILE_FULL,
    PROFILE_NONE,
    PROFILE_COUNT = PROFILE_NONE
};

/* By how many features a case has; see spec/features.tsv. */
enum tier { TIER_NONE, TIER_EVERYDAY, TIER_FEATURE, TIER_COMBINATION };

extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const profile_names[PROFILE_NONE + 1];
extern const char *const tier_names[TIER_COMBINATION + 1];

/* The index of a name in one of those lists, or -1. */
int name_index(const char *name, const char *const *names, int count);

static inline bool is_failure(enum outcome outcome)
{
    return outcome >= OUTCOME_HANG && outcome <= OUTCOME_HOST_ACCESS;
}

/* What is known of a failure. A member that does not apply is 0 or "". */
struct cause {
    uint64_t signal, error_class;
    char function[96]; /* the one that faulted, or that returned the error */
    char library[48];  /* the file that has a function which faulted */
    char buffer[48];   /* the one that the CPU accessed, or that has wrong data */
    char clause[16];   /* the one that a reply broke, where that is not the case's own */
};

/* Plain bytes, so that ranks can send it to each other. */
struct verdict {
    enum outcome outcome;
    bool idle;       /* the case turned out to move no data in the memory under test */
    bool taints_job; /* the library's state is in doubt after this */
    bool leaves_job; /* the ranks cannot run another case */
    /* On the software GPU: the library's accesses by the CPU, and its copies through the runtime.
     */
    bool touched_by_cpu;
    uint64_t runtime_copies, ipc_copies, interpreted_kernels, modelled_kernels;
    char unmodelled[64]; /* a call that it could not answer, in this case or as the job started */

    /* A pass has none of the rest. */
    char reason[24];     /* why it is skipped or inconclusive */
    char blocked_by[48]; /* the prerequisite that was running when the case failed */
    char reading[64];
    struct cause cause;
    char message[640];
};

/* Keeps the outcome with the higher precedence, and on a tie the earlier one. */
void verdict_merge(struct verdict *into, const struct verdict *other);

/* The members besides the outcome, for the code that writes and reads all of them. */
struct verdict_field {
    const char *name;
    enum { FIELD_FLAG, FIELD_NUMBER, FIELD_TEXT } type;
    size_t offset, size;
};
#define VERDICT_FIELD_COUNT 19
#define CAUSE_FIELD_COUNT 6 /* these come first */
extern const struct verdict_field verdict_fields[VERDICT_FIELD_COUNT];

/* The value of a flag or a number. */
uint64_t verdict_number(const struct verdict *verdict, const struct verdict_field *field);
const char *verdict_text(const struct verdict *verdict, const struct verdict_field *field);
/* Sets a field of any type. A flag is true if it is "1" or "true". */
void verdict_set(struct verdict *verdict, const struct verdict_field *field, const char *value);

/* Copies as much of a string as fits an array. */
#define COPY_STRING(array, string) copy_string(array, sizeof(array), string)
void copy_string(char *to, uint64_t capacity, const char *from);
