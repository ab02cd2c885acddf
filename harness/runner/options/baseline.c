#include "baseline.h"

#include "harness/base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES (16 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define BLANK " \t"

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        die("cannot read the baseline %s: %s", path, strerror(errno));
    struct text content = {0};
    char chunk[65536];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        if (memchr(chunk, '\0', size))
            die("the baseline %s is not UTF-8 text; if it is UTF-16, save it as UTF-8", path);
        text_add_bytes(&content, chunk, size);
        if (content.length > MAX_BYTES)
            die("the baseline %s is larger than the limit of %d MiB", path, MAX_BYTES >> 20);
    }
    if (ferror(file))
        die("cannot read the baseline %s: %s", path, strerror(errno));
    fclose(file);

    /* As editors and web pages leave it. */
    static const char *const spellings[][2] = {
        {BYTE_ORDER_MARK, ""}, {NO_BREAK_SPACE, " "}, {"\r\n", "\n"}, {"\r", "\n"}};
    char *text = text_take(&content);
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        char *cleaner = replaced(text, spellings[i][0], spellings[i][1]);
        free(text);
        text = cleaner;
    }
    return text;
}

static char *next_word(char **rest, const char *separators)
{
    char *word = *rest + strspn(*rest, separators);
    char *end = word + strcspn(word, separators);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static unsigned outcome_bits(const char *name)
{
    unsigned bits = 0;
    for (int outcome = OUTCOME_SKIPPED; outcome < OUTCOME_COUNT; outcome++)
        if (strcasecmp(name, outcome_names[outcome]) == 0 ||
            (strcasecmp(name, "failure") == 0 && is_failure(outcome)))
            bits |= 1U << outcome;
    return bits;
}

/* Reads "a,b" and also "a, b". */
static unsigned parse_outcomes(char **rest, const char *path, unsigned line)
{
    unsigned outcomes = 0;
    for (bool more = true; more;) {
        char *list = next_word(rest, BLANK);
        more = *list && list[strlen(list) - 1] == ',';
        do {
            const char *name = next_word(&list, ",");
            if (!outcome_bits(name))
                die("%s:%u: '%s' is no outcome that a baseline lists. A line is GLOB OUTCOMES "
                    "REASON, with outcomes from wrong-data, error, host-access, crash, hang, "
                    "violation, failure (any of those), skipped and inconclusive",
                    path, line, name);
            outcomes |= outcome_bits(name);
        } while (*list);
    }
    return outcomes;
}

struct baseline baseline_load(const char *path)
{
    struct baseline baseline = {0};
    char *text = read_file(path);
    unsigned line = 0;
    for (char *lines = text, *rest; (rest = strsep(&lines, "\n"));) {
        line++;
        if (strchr(rest, '\033'))
            die("%s:%u: the line has a terminal's escape codes; remove them", path, line);
        const char *glob = next_word(&rest, BLANK);
        if (!*glob || *glob == '#')
            continue;
        if (strcasecmp(glob, "format") == 0) {
            const char *version = next_word(&rest, BLANK);
            if (strcmp(version, "1") != 0)
                die("%s:%u: this mpikinds reads baselines of format 1, not '%s'", path, line,
                    version);
            continue;
        }
        unsigned outcomes = parse_outcomes(&rest, path, line);
        if (!rest[strspn(rest, BLANK "#")])
            die("%s:%u: the entry needs a reason after its outcomes", path, line);
        baseline.entries = grown(baseline.entries, baseline.count, sizeof *baseline.entries);
        baseline.entries[baseline.count++] = (struct baseline_entry){
            .glob = formatted("%s", glob),
            .literal_length = strcspn(glob, "*?[\\"),
            .outcomes = outcomes,
            .line = line,
        };
    }
    free(text);
    return baseline;
}

bool baseline_expects(struct baseline *baseline, const char *id, enum outcome outcome)
{
    bool passed = outcome <= OUTCOME_OBSERVED;
    bool expected = passed;
    for (struct baseline_entry *entry = baseline->entries;
         baseline->count && entry < baseline->entries + baseline->count; entry++) {
        if (strncmp(entry->glob, id, entry->literal_length) != 0 ||
            fnmatch(entry->glob, id, 0) != 0)
            continue;
        entry->matched_a_pass |= passed;
        if (entry->outcomes & 1U << outcome)
            expected = entry->accepted_a_case = true;
    }
    return expected;
}
