#include "doubt.h"

#include "kinds/grammar.h"

#include <string.h>

/* A failure's message without its rank. */
static const char *signature_of(const struct result *result)
{
    return result->verdict.message + strcspn(result->verdict.message, ":");
}

static bool is_spoilt_by_another(const struct job_history *history, const struct cell *cell)
{
    return history->spoilt &&
           (!history->spoilt_by || subject_of(history->spoilt_by) != subject_of(cell));
}

/* Each second try costs a launch, so what has been confirmed once is not confirmed again. */
bool is_in_doubt(const struct run *run, const struct job_history *history,
                 const struct case_entry *entry, bool twin, const struct result *result)
{
    const struct cell *cell = entry->cell;
    enum outcome outcome = result->verdict.outcome;
    if (outcome == OUTCOME_HANG)
        return !cell->has_hung && (!entry->retried || history->steps > 0);
    if (!is_failure(outcome) || history->steps == 0)
        return false;
    /* An abort is how malloc reports damage, whoever did it. */
    if (outcome == OUTCOME_CRASH)
        return history->had_wrong_data || strstr(signature_of(result), "signal 6 ") ||
               !*signature_of(result) || !words_have(&run->confirmed, signature_of(result));
    /* The GPU case before it may have broken the procedure for host memory too. */
    if (twin && history->spoilt && !cell->has_failed_twin &&
        !words_have(&run->failing_on_host, subject_of(cell)))
        return true;
    if (twin || !kind_is_gpu(cell->memory))
        return is_spoilt_by_another(history, cell);
    /* A trapped access speaks for itself, and a prerequisite has a cell of its own. */
    return outcome != OUTCOME_HOST_ACCESS && !*result->verdict.blocked_by && !cell->has_failed &&
           is_spoilt_by_another(history, cell);
}

void believe(struct run *run, struct job_history *history, const struct case_entry *entry,
             bool twin, const struct result *result)
{
    struct cell *cell = entry->cell;
    enum outcome outcome = result->verdict.outcome;
    if (outcome == OUTCOME_CRASH && history->steps == 0)
        words_add_once(&run->confirmed, signature_of(result));
    if (is_failure(outcome) && !kind_is_gpu(cell->memory))
        words_add_once(&run->failing_on_host, subject_of(cell));
    cell->has_hung |= outcome == OUTCOME_HANG;
    *(twin ? &cell->has_failed_twin : &cell->has_failed) |= is_failure(outcome);

    history->steps++;
    history->had_wrong_data |= outcome == OUTCOME_WRONG_DATA;
    if (result->verdict.taints_job) {
        history->spoilt_by = is_spoilt_by_another(history, cell) ? NULL : cell;
        history->spoilt = true;
    }
}
