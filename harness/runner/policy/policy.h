/*
 * Decides, from the attempts so far, what runs next and what each case's result is. It does no I/O
 * and knows no clock, so feeding it the journal of a run restores that run.
 */
#pragma once

#include "attempt.h"
#include "harness/base/words.h"
#include "harness/runner/options/options.h"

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

/*
 * The steps of the next job for a free slot, of which there are `free_slots`. They last until
 * policy_release(). There are none if all that is left must wait for a running job.
 */
size_t policy_plan(struct policy *policy, unsigned slot, unsigned free_slots,
                   const struct step **steps);
/* Whether the slot's job has brought a case nearer to its result. */
bool policy_has_advanced(const struct policy *policy, unsigned slot);
/* The slot's job is over. */
void policy_release(struct policy *policy, unsigned slot);

/* Whether a case of the step's cell, or one with its values, has been confirmed to hang. */
bool policy_foresees_hang(const struct policy *policy, const struct step *step);
/* Whether ranks have waited in vain for one that had failed, in the step's cell. */
bool policy_foresees_stall(const struct policy *policy, const struct step *step);

/* Returns whether the job may go on. A step whose attempt got lost is planned again. */
bool policy_take(struct policy *policy, const struct attempt *attempt);

/* Once every case has its result: what to run next; see explanations.h. */
struct words policy_follow_ups(const struct policy *policy);
