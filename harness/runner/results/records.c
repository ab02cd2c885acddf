#include "records.h"

#include "harness/base/json.h"
#include "journal.h"

static void add_cause(struct text *line, const struct result *result)
{
    struct text cause = {0};
    add_verdict_members(&cause, &result->verdict, CAUSE_FIELD_COUNT);
    if (result->failed_as)
        json_string_member(&cause, "outcome", outcome_names[result->failed_as]);
    json_flag_member(&cause, "on_repeat", result->on_repeat);
    if (cause.length)
        text_printf(line, ", \"cause\": {%s}", cause.chars);
    text_free(&cause);
}

static void add_reason(struct text *line, const struct result *result)
{
    const struct verdict *verdict = &result->verdict;
    if (verdict->outcome == OUTCOME_SKIPPED) {
        json_string_member(line, "skip_reason", verdict->reason);
        json_text_member_if_any(line, "blocked_by", verdict->blocked_by);
        if (result->explained_by)
            json_string_member(line, "explained_by", result->explained_by->id);
        json_flag_member(line, "stopped_by_flaky", result->stopped_by_flaky);
    } else if (verdict->outcome == OUTCOME_INCONCLUSIVE) {
        json_text_member_if_any(line, "inconclusive_reason", verdict->reason);
    } else if (verdict->outcome == OUTCOME_OBSERVED ||
               (*verdict->cause.clause && *verdict->reading)) {
        json_string_member(line, "reading", verdict->reading);
    }
}

void record_line(struct text *line, const struct result *result, bool required)
{
    const struct case_entry *entry = result->entry;
    const struct cell *cell = entry->cell;
    const struct verdict *verdict = &result->verdict;
    text_add(line, "{");
    json_string_member(line, "id", entry->id);
    json_string_member(line, "outcome", outcome_names[verdict->outcome]);
    json_key(line, "required");
    json_bool(line, required);
    json_string_member(line, "procedure", *cell->procedure ? cell->procedure : NULL);
    json_string_member(line, "memory", cell->memory);
    json_string_member(line, "clause", *cell->clause ? cell->clause : NULL);
    json_string_member(line, "profile", profile_names[entry->profile]);
    json_text_member_if_any(line, "tier", tier_names[entry->tier]);
    json_flag_member(line, "follow_up", entry->is_follow_up);
    text_printf(line, ", \"seconds\": %.6f, \"variant\": {%s}", result->seconds, entry->variant);
    json_key(line, "moves_data");
    json_bool(line, entry->moves_data && !verdict->idle);
    text_printf(line, ", \"conditions\": [%s]",
                verdict->touched_by_cpu ? "\"needs CPU-visible device memory\"" : "");
    json_string_member(line, "message", verdict->message);
    add_reason(line, result);
    add_cause(line, result);
    if (result->notes && *result->notes)
        text_printf(line, ", %s", result->notes);
    json_count_member(line, "runtime_copies", verdict->runtime_copies);
    json_count_member(line, "ipc_copies", verdict->ipc_copies);
    json_count_member(line, "interpreted_kernels", verdict->interpreted_kernels);
    json_count_member(line, "modelled_kernels", verdict->modelled_kernels);
    json_flag_member(line, "ended_job", result->ended_job);
    json_flag_member(line, "retried", result->earlier.retried);
    json_flag_member(line, "flaky", result->earlier.flaky);
    json_text_member_if_any(line, "unreliable_prerequisite",
                            result->earlier.unreliable_prerequisite);
    text_add(line, "}\n");
}
