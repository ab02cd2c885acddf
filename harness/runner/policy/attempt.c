#include "attempt.h"

#include <stdarg.h>
#include <stdio.h>

static void reword(struct verdict *verdict, const char *format, ...) PRINTF_LIKE(2);

/* The arguments may include the message that it replaces. */
static void reword(struct verdict *verdict, const char *format, ...)
{
    char message[sizeof verdict->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    COPY_STRING(verdict->message, message);
}

static void change_outcome(struct verdict *verdict, enum outcome outcome, const char *reason)
{
    verdict->outcome = outcome;
    COPY_STRING(verdict->reason, reason);
}

static struct result as_reported(const struct attempt *attempt)
{
    struct result result = {.entry = attempt->step.entry,
                            .verdict = attempt->verdict,
                            .on_repeat =
                                attempt->step.again && is_failure(attempt->verdict.outcome),
                            .ended_job = attempt->ended_job,
                            .seconds = attempt->seconds,
                            .notes = attempt->notes};
    if (result.on_repeat)
        reword(&result.verdict, "%s; that is on its second run in a job, after a first that passed",
               attempt->verdict.message);
    return result;
}

struct result result_of(const struct attempt *attempt, const struct attempt *control)
{
    struct result result = as_reported(attempt);
    struct verdict *verdict = &result.verdict;
    if (!is_failure(verdict->outcome))
        return result;

    const char *outcome = outcome_names[verdict->outcome];
    result.ended_job |= control && control->ended_job;
    if (control && control->verdict.outcome > OUTCOME_OBSERVED) {
        reword(verdict,
               "the same case on host memory gave %s (%.250s), so this says nothing about GPU "
               "memory: %s (%.250s)",
               outcome_names[control->verdict.outcome], control->verdict.message, outcome,
               verdict->message);
        bool failed = is_failure(control->verdict.outcome);
        result.failed_as = verdict->outcome;
        change_outcome(verdict, OUTCOME_INCONCLUSIVE, failed ? "fails-on-host" : "no-control");
    } else if (*verdict->unmodelled && result.entry->cell->vendor) {
        /* The library may have switched something off because of that answer. */
        reword(verdict, "the software GPU does not model %s; then %s on %s", verdict->unmodelled,
               outcome, verdict->message);
        change_outcome(verdict, OUTCOME_INCONCLUSIVE, "unmodelled");
    } else if (*verdict->blocked_by) {
        result.failed_as = verdict->outcome;
        reword(verdict, "%s failed first (%s): %s", verdict->blocked_by, outcome, verdict->message);
        change_outcome(verdict, OUTCOME_SKIPPED, BLOCKED);
    } else if (*result.entry->reading_if_failed && !*verdict->cause.clause) {
        result.failed_as = verdict->outcome;
        reword(verdict, "%s: %s", outcome, verdict->message);
        change_outcome(verdict, OUTCOME_OBSERVED, "");
        COPY_STRING(verdict->reading, result.entry->reading_if_failed);
    }
    return result;
}

struct result result_without_control(const struct attempt *attempt)
{
    struct result result = as_reported(attempt);
    reword(&result.verdict,
           "too many host controls of this cell had ended a job, so its own was not run: %s (%s)",
           outcome_names[result.verdict.outcome], result.verdict.message);
    change_outcome(&result.verdict, OUTCOME_INCONCLUSIVE, "no-control");
    return result;
}

struct result result_skipped(const struct case_entry *entry, const char *reason, const char *why)
{
    struct result result = {.entry = entry};
    change_outcome(&result.verdict, OUTCOME_SKIPPED, reason);
    COPY_STRING(result.verdict.message, why);
    return result;
}
