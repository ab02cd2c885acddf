#include "harness/base/json.h"
#include "kinds/grammar.h"
#include "privacy.h"
#include "run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool knows_kind_keys(const struct run *run)
{
    return strverscmp(run->facts.mpi_version, "4.1") >= 0 || run->facts.memory_kinds ||
           kinds_list(run->options.required, "memory-kinds");
}

/* Whether a failure of the case breaks conformance. */
static bool is_required(const struct run *run, const struct case_entry *entry,
                        const struct verdict *verdict)
{
    if (entry->absent || entry->optional || *entry->reading_if_failed)
        return false;
    /* A library whose spawn does not work here has broken no rule for the keys. */
    if (entry->about_kind_keys)
        return knows_kind_keys(run) && strcmp(verdict->skip_reason, "blocked") != 0;
    const char *memory = entry->cell->memory;
    const char *claimed = run->facts.memory_kinds ? run->facts.memory_kinds : "";
    return !kind_is_gpu(memory) || kinds_cover(claimed, memory) ||
           kinds_cover(run->options.required, memory);
}

static void count_record(struct run *run, struct case_entry *entry, const struct verdict *verdict,
                         bool ended_job)
{
    entry->recorded = true;
    entry->cell->ended_jobs += ended_job;
    entry->cell->flaky += entry->flaky && !ended_job;
    entry->cell->survivors += !ended_job && strcmp(verdict->skip_reason, "stopped-early") != 0;
    tally_add(run, entry, verdict, is_required(run, entry, verdict));
}

static void optional_member(struct text *line, const char *key, const char *value)
{
    if (*value)
        json_string_member(line, key, value);
}

void record_result(struct run *run, struct case_entry *entry, const struct result *result)
{
    static struct text line;
    const struct cell *cell = entry->cell;
    const struct verdict *verdict = &result->verdict;
    bool required = is_required(run, entry, verdict);
    char *message = public_text(verdict->message);

    text_truncate(&line, 0);
    text_add(&line, "{");
    json_string_member(&line, "id", entry->id);
    json_string_member(&line, "outcome", outcome_names[verdict->outcome]);
    json_key(&line, "required");
    json_bool(&line, required);
    json_string_member(&line, "procedure", *cell->procedure ? cell->procedure : NULL);
    json_string_member(&line, "memory", cell->memory);
    json_string_member(&line, "clause", *cell->clause ? cell->clause : NULL);
    json_string_member(&line, "profile", profile_names[entry->profile]);
    text_printf(&line, ", \"seconds\": %.6f, \"variant\": {%s}", result->seconds, entry->variant);
    json_key(&line, "moves_data");
    json_bool(&line, entry->moves_data && !verdict->idle);
    text_printf(&line, ", \"conditions\": [%s]",
                verdict->touched_by_cpu ? "\"needs CPU-visible device memory\"" : "");
    json_string_member(&line, "message", message);
    if (verdict->outcome == OUTCOME_SKIPPED) {
        json_string_member(&line, "skip_reason", verdict->skip_reason);
        optional_member(&line, "blocked_by", verdict->blocked_by);
    }
    if (verdict->outcome == OUTCOME_OBSERVED)
        json_string_member(&line, "reading", verdict->reading);
    if (result->notes)
        notes_write(result->notes, &line);
    if (verdict->runtime_copies)
        text_printf(&line, ", \"runtime_copies\": %" PRIu64, verdict->runtime_copies);
    if (verdict->ipc_copies)
        text_printf(&line, ", \"ipc_copies\": %" PRIu64, verdict->ipc_copies);
    text_add(&line, result->ended_job ? ", \"ended_job\": true" : "");
    text_add(&line, entry->retried ? ", \"retried\": true" : "");
    text_add(&line,
             entry->flaky && verdict->outcome <= OUTCOME_OBSERVED ? ", \"flaky\": true" : "");
    text_add(&line, "}\n");
    folder_append_record(run, &line);
    free(message);

    count_record(run, entry, verdict, result->ended_job);
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(struct case_entry *const *)a)->id, (*(struct case_entry *const *)b)->id);
}

static void copy_member(char *to, size_t capacity, const char *record, const char *key)
{
    char *text = json_text(json_member(record, key));
    copy_string(to, capacity, text);
    free(text);
}

/* Returns NULL, or what is wrong with the line. */
static const char *resume_record(struct run *run, struct case_entry **sorted, const char *line)
{
    if (!json_is_object(line))
        return "it is not a JSON object";
    struct case_entry wanted = {.id = json_text(json_member(line, "id"))};
    struct case_entry **found = bsearch(&(struct case_entry *){&wanted}, sorted,
                                        run->catalogue.count, sizeof(void *), by_id);
    free(wanted.id);
    if (!found)
        return "its case is not one of this run";
    struct case_entry *entry = *found;
    if (entry->recorded)
        return "its case has an earlier record";

    char name[32];
    copy_member(name, sizeof name, line, "outcome");
    int outcome = name_index(name, outcome_names, OUTCOME_COUNT);
    if (outcome < 0)
        return "it has no known outcome";
    struct verdict verdict = {.outcome = (enum outcome)outcome};
    copy_member(verdict.skip_reason, sizeof verdict.skip_reason, line, "skip_reason");
    copy_member(verdict.message, sizeof verdict.message, line, "message");
    verdict.idle = !json_is_true(json_member(line, "moves_data"));
    entry->retried = json_is_true(json_member(line, "retried"));
    entry->flaky = json_is_true(json_member(line, "flaky"));
    count_record(run, entry, &verdict, json_is_true(json_member(line, "ended_job")));
    return NULL;
}

size_t records_resume(struct run *run, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));
    struct case_entry **sorted = must_allocate(run->catalogue.count * sizeof(void *));
    for (size_t i = 0; i < run->catalogue.count; i++)
        sorted[i] = &run->catalogue.entries[i];
    qsort(sorted, run->catalogue.count, sizeof(void *), by_id);

    size_t whole_bytes = 0;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;
    /* A last line without its newline was torn, and its case runs again. */
    for (size_t number = 1;
         (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n'; number++) {
        bool blank = strspn(line, " \t\r\n") == (size_t)length;
        const char *fault = blank ? NULL : resume_record(run, sorted, line);
        if (fault)
            die("cannot resume: %s:%zu is damaged: %s", path, number, fault);
        whole_bytes += (size_t)length;
    }
    if (ferror(file))
        die("cannot read %s: %s", path, strerror(errno));
    free(line);
    free(sorted);
    fclose(file);
    return whole_bytes;
}
