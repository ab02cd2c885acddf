#include "notes.h"

#include "harness/base/json.h"
#include "kinds/grammar.h"
#include "privacy.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES (64 << 10)
#define MAX_COMPLAINTS 1000

/* A proper value stays exact, also for a user who is called "mpi". Anything else may be garbage. */
static char *public_kinds(const char *value)
{
    bool proper = !strchr(value, '/') && !kinds_have_inner_space(value);
    return proper ? formatted("%s", value) : public_text(value);
}

static void add_exchange(struct text *items, char *const *fields)
{
    enum { DIRECTION, CALL, KEY, VALUE };
    bool absent = strcmp(fields[DIRECTION], "absent") == 0;
    char *value = absent ? NULL : public_kinds(fields[VALUE]);
    text_add(items, items->length ? ", {" : "{");
    json_string_member(items, "call", fields[CALL]);
    json_string_member(items, "key", fields[KEY]);
    json_string_member(items, absent ? "returned" : fields[DIRECTION], value);
    text_add(items, "}");
    free(value);
}

void notes_add(struct notes *notes, const struct frame *frame)
{
    if (notes->exchange.length + notes->measurements.length > MAX_BYTES)
        return;
    if (frame_is(frame, "exchange", 4)) {
        add_exchange(&notes->exchange, frame->fields);
    } else if (frame_is(frame, "measurement", 2) && isfinite(strtod(frame->fields[1], NULL))) {
        json_key(&notes->measurements, frame->fields[0]);
        text_printf(&notes->measurements, "%.9g", strtod(frame->fields[1], NULL));
    }
}

/* That passes over banners of dashes, and the tabbed pieces of a frame that a launcher has torn. */
static char *first_line_of_words(const char *printed)
{
    enum { MIN_WORDS = 3, MAX_LINE = 200 };
    for (const char *line = printed; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        int words = 0;
        for (size_t i = 1; i < length; i++)
            words += isalpha((unsigned char)line[i]) && line[i - 1] == ' ';
        if (words >= MIN_WORDS && !memchr(line, '\t', length))
            return formatted("%.*s", (int)(length < MAX_LINE ? length : MAX_LINE), line);
        line += length;
    }
    return NULL;
}

void notes_add_printed(struct notes *notes, const char *printed, bool passed)
{
    char *line = first_line_of_words(printed);
    if (line && !passed && notes->complaints.count < MAX_COMPLAINTS)
        words_add_once(&notes->complaints, line);
    if (line && passed && !words_have(&notes->complaints, line))
        notes->printed = public_text(line);
    free(line);
}

void notes_clear(struct notes *notes)
{
    text_truncate(&notes->exchange, 0);
    text_truncate(&notes->measurements, 0);
    free(notes->printed);
    notes->printed = NULL;
}

const char *notes_members(struct notes *notes)
{
    struct text *both = &notes->both;
    text_truncate(both, 0);
    if (notes->exchange.length)
        text_printf(both, "\"exchange\": [%s]", notes->exchange.chars);
    if (notes->measurements.length) {
        json_key(both, "measurements");
        text_printf(both, "{%s}", notes->measurements.chars);
    }
    if (notes->printed)
        json_string_member(both, "printed", notes->printed);
    return text_string(both);
}

void notes_free(struct notes *notes)
{
    text_free(&notes->exchange);
    text_free(&notes->measurements);
    text_free(&notes->both);
    words_free(&notes->complaints);
    free(notes->printed);
}
