/*
 * Decides, from the attempts so far, what runs next and what each case's result is. It does no I/O
 * and knows no clock, so feeding it the journal of a run restores that run.
 */
#pragma once

#include "attempt.h"
#include "harness/base/words.h"

struct policy_settings {
    bool isolate;      /* a job for each case */
    bool skip_nothing; /* no case is explained, and no cell stops early */
    /* Gets each case's result, once. */
    void (*record)(void *context, const struct result *result);
    void *context;
};

/* Records the cases that are absent. */
struct policy *policy_create(const struct catalogue *catalogue, struct policy_settings settings);
void policy_free(struct policy *policy);

/* The steps of a group's next job, which last until the next call. There are none when it is done.
 */
size_t policy_plan(struct policy *policy, const struct group *group, const struct step **steps);

/* Returns whether the job may go on. A step whose attempt got lost is planned again. */
bool policy_take(struct policy *policy, const struct attempt *attempt);

/* Once every case has its result: what to run next; see explanations.h. */
struct words policy_follow_ups(const struct policy *policy);

/* Grows with each attempt that has brought a case nearer to its result. */
size_t policy_progress(const struct policy *policy);
