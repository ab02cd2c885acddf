#include "journal.h"

#include "harness/base/json.h"
#include "harness/runner/options/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER_START "{\"journal\": 1, "

static const char *const mode_names[] = {"test", "control", "setup"};
static const enum step_mode modes[] = {STEP_TEST, STEP_CONTROL, STEP_SETUP};

char *journal_header(unsigned settings_digest)
{
    return formatted(HEADER_START "\"settings\": \"%06x\"}\n", settings_digest);
}

void add_verdict_members(struct text *out, const struct verdict *verdict, size_t count)
{
    for (const struct verdict_field *field = verdict_fields; field < verdict_fields + count;
         field++) {
        if (field->type == FIELD_TEXT) {
            json_text_member_if_any(out, field->name, verdict_text(verdict, field));
        } else if (field->type == FIELD_FLAG) {
            json_flag_member(out, field->name, verdict_number(verdict, field));
        } else {
            json_count_member(out, field->name, verdict_number(verdict, field));
        }
    }
}

void journal_line(struct text *line, const struct attempt *attempt)
{
    size_t mode = 0;
    while (mode + 1 < LENGTH(modes) && modes[mode] != attempt->step.mode)
        mode++;
    text_add(line, "{");
    json_string_member(line, "id", attempt->step.entry->id);
    json_count_member(line, "job", attempt->job);
    json_count_member(line, "slot", attempt->slot);
    json_string_member(line, "step", mode_names[mode]);
    json_flag_member(line, "again", attempt->step.again);
    json_string_member(line, "outcome", outcome_names[attempt->verdict.outcome]);
    text_printf(line, ", \"seconds\": %.6f", attempt->seconds);
    json_flag_member(line, "ended_job", attempt->ended_job);
    json_flag_member(line, "never_started", attempt->never_started);
    add_verdict_members(line, &attempt->verdict, VERDICT_FIELD_COUNT);
    if (attempt->notes && *attempt->notes)
        text_printf(line, ", \"notes\": {%s}", attempt->notes);
    text_add(line, "}\n");
}

/* A string's content, or the source of any other value; "" if there is none. Free it. */
static char *member_text(const char *line, const char *key)
{
    struct json_value value = json_member(line, key);
    return value.start && *value.start != '"' ? formatted("%.*s", (int)value.length, value.start)
                                              : json_text(value);
}

static int member_index(const char *line, const char *key, const char *const *names, int count)
{
    char *name = member_text(line, key);
    int index = name_index(name, names, count);
    free(name);
    return index;
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(struct case_entry *const *)a)->id, (*(struct case_entry *const *)b)->id);
}

static struct case_entry **sorted_by_id(const struct catalogue *catalogue)
{
    struct case_entry **sorted = must_allocate(catalogue->count * sizeof(void *));
    for (size_t i = 0; i < catalogue->count; i++)
        sorted[i] = &catalogue->entries[i];
    qsort(sorted, catalogue->count, sizeof(void *), by_id);
    return sorted;
}

/* Returns NULL, or what is wrong with the line. The attempt's notes lie in the line. */
static const char *read_attempt(char *line, struct case_entry **sorted, size_t count,
                                struct attempt *attempt)
{
    if (!json_is_object(line))
        return "it is not a JSON object";
    struct case_entry wanted = {.id = member_text(line, "id")};
    struct case_entry **found =
        bsearch(&(struct case_entry *){&wanted}, sorted, count, sizeof(void *), by_id);
    free(wanted.id);
    int mode = member_index(line, "step", mode_names, LENGTH(mode_names));
    int outcome = member_index(line, "outcome", outcome_names, OUTCOME_COUNT);
    if (!found)
        return "its case is not one of this run";
    if (mode < 0 || outcome < 0)
        return "it has no known step or outcome";
    double slot = json_number(json_member(line, "slot"));
    if (!(slot >= 0 && slot < MAX_JOBS))
        return "its slot is out of range";

    *attempt = (struct attempt){
        .step = {*found, modes[mode], json_is_true(json_member(line, "again"))},
        .job = (unsigned)json_number(json_member(line, "job")),
        .slot = (unsigned)slot,
        .seconds = json_number(json_member(line, "seconds")),
        .ended_job = json_is_true(json_member(line, "ended_job")),
        .never_started = json_is_true(json_member(line, "never_started")),
        .verdict.outcome = (enum outcome)outcome,
    };
    for (size_t i = 0; i < VERDICT_FIELD_COUNT; i++) {
        char *value = member_text(line, verdict_fields[i].name);
        verdict_set(&attempt->verdict, &verdict_fields[i], value);
        free(value);
    }
    struct json_value notes = json_member(line, "notes");
    if (notes.start && *notes.start == '{') {
        line[notes.start - line + (ptrdiff_t)notes.length - 1] = '\0';
        attempt->notes = notes.start + 1;
    }
    return NULL;
}

off_t journal_replay(const char *path, const char *header, const struct catalogue *catalogue,
                     const struct replay *replay)
{
    FILE *file = fopen(path, "re");
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    if (length < 0 || strncmp(line, HEADER_START, strlen(HEADER_START)) != 0)
        die("cannot resume: %s:1 is damaged: it is not the header of a journal", path);
    if (strncmp(line, header, strcspn(header, "\n")) != 0)
        die("cannot resume: %s was made with another environment or launcher. The difference is in "
            "a value that results withhold, such as a path",
            path);

    struct case_entry **sorted = sorted_by_id(catalogue);
    off_t whole_bytes = length;
    /* A last line without its newline was torn, and its step runs again. */
    for (size_t number = 2;
         (length = getline(&line, &capacity, file)) > 0 && line[length - 1] == '\n'; number++) {
        whole_bytes += length;
        if (strspn(line, " \t\r\n") == (size_t)length)
            continue;
        struct attempt attempt;
        const char *fault = read_attempt(line, sorted, catalogue->count, &attempt);
        if (fault) {
            free(sorted);
            die("cannot resume: %s:%zu is damaged: %s", path, number, fault);
        }
        replay->take(replay->context, &attempt);
        const struct catalogue *next = replay->next_catalogue(replay->context);
        if (next) {
            free(sorted);
            sorted = sorted_by_id(catalogue = next);
        }
    }
    if (ferror(file))
        die("cannot read %s: %s", path, strerror(errno));
    free(line);
    free(sorted);
    fclose(file);
    return whole_bytes;
}
