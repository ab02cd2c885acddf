/* Which cases of a cell need not run, because a failure has shown what they would show. */
#pragma once

#include "attempt.h"
#include "harness/base/words.h"

struct explanations;

/* `skip` is offered each such case, and returns whether it was still waiting to run. */
typedef bool skip_function(void *context, const struct case_entry *entry,
                           const struct case_entry *explained_by);

struct explanations *explanations_create(const struct catalogue *catalogue, skip_function *skip,
                                         void *context);
void explanations_free(struct explanations *explanations);

/* Takes the accepted attempt at a case. */
void explanations_take(struct explanations *explanations, const struct attempt *attempt);

/*
 * Cases to run after all others, each as a listed id with "~LABEL" for every value to reset: the
 * combinations that were skipped, without their failing values, and simpler forms of those that
 * failed for no known reason.
 */
struct words explanations_follow_ups(const struct explanations *explanations);
