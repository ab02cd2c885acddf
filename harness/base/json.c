#include "json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"
#define MAX_DEPTH 32

void json_separate(struct text *out)
{
    if (out->length && !strchr("{[\n ", out->chars[out->length - 1]))
        text_add(out, ", ");
}

void json_key(struct text *out, const char *key)
{
    json_separate(out);
    json_string(out, key);
    text_add(out, ": ");
}

/* The length of the UTF-8 sequence of two or more bytes that starts here, or 0. */
static size_t utf8_length(const unsigned char *bytes)
{
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t point = bytes[0] & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool valid = bytes[0] >= 0xc0 && bytes[0] < 0xf8 && point >= smallest[length] &&
                 point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
    return valid ? length : 0;
}

void json_string(struct text *out, const char *string)
{
    if (!string) {
        text_add(out, "null");
        return;
    }
    text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = 0;
        while (at[length] >= ' ' && at[length] < 0x7f && at[length] != '"' && at[length] != '\\')
            length++;
        if (!length && *at >= 0x80)
            length = utf8_length(at);
        if (length)
            text_add_bytes(out, (const char *)at, length);
        else if (*at >= 0x80)
            text_add(out, "\xef\xbf\xbd");
        else if (*at == '"' || *at == '\\')
            text_printf(out, "\\%c", *at);
        else if (*at == '\n' || *at == '\t')
            text_add(out, *at == '\n' ? "\\n" : "\\t");
        else
            text_printf(out, "\\u%04x", *at);
        at += length ? length : 1;
    }
    text_add(out, "\"");
}

void json_bool(struct text *out, bool value)
{
    text_add(out, value ? "true" : "false");
}

void json_string_member(struct text *out, const char *key, const char *string)
{
    json_key(out, key);
    json_string(out, string);
}

void json_text_member_if_any(struct text *out, const char *key, const char *string)
{
    if (*string)
        json_string_member(out, key, string);
}

void json_flag_member(struct text *out, const char *key, bool flag)
{
    if (flag) {
        json_key(out, key);
        json_bool(out, true);
    }
}

void json_count_member(struct text *out, const char *key, uint64_t count)
{
    if (count) {
        json_key(out, key);
        text_printf(out, "%" PRIu64, count);
    }
}

/* The skip_ functions return the place after a well-formed piece, or NULL. */

static const char *skip_space(const char *at)
{
    return at ? at + strspn(at, SPACE) : NULL;
}

static const char *skip_string(const char *at)
{
    if (*at++ != '"')
        return NULL;
    for (; *at != '"'; at++)
        if ((unsigned char)*at < ' ' || (*at == '\\' && !*++at))
            return NULL;
    return at + 1;
}

/* Skips a member's name and its colon. */
static const char *skip_key(const char *at)
{
    at = skip_space(skip_string(at));
    return at && *at == ':' ? skip_space(at + 1) : NULL;
}

static const char *skip_value(const char *at, int depth) /* NOLINT(misc-no-recursion) */
{
    if (!at || depth > MAX_DEPTH)
        return NULL;
    if (*at == '"')
        return skip_string(at);
    if (*at != '{' && *at != '[') {
        size_t length = strspn(at, "0123456789+-.eE");
        if (strncmp(at, "true", 4) == 0 || strncmp(at, "null", 4) == 0)
            length = 4;
        else if (strncmp(at, "false", 5) == 0)
            length = 5;
        return length ? at + length : NULL;
    }
    char closing = *at == '{' ? '}' : ']';
    if (*skip_space(at + 1) == closing)
        return skip_space(at + 1) + 1;
    do {
        at = skip_space(at + 1);
        at = skip_space(skip_value(closing == '}' ? skip_key(at) : at, depth + 1));
    } while (at && *at == ',');
    return at && *at == closing ? at + 1 : NULL;
}

bool json_is_object(const char *text)
{
    text = skip_space(text);
    const char *end = *text == '{' ? skip_space(skip_value(text, 0)) : NULL;
    return end && !*end;
}

struct json_value json_member(const char *object, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = skip_space(object); at && (*at == '{' || *at == ',');) {
        const char *name = skip_space(at + 1);
        const char *value = skip_key(name);
        const char *end = skip_value(value, 1);
        if (end && strncmp(name + 1, key, length) == 0 && name[1 + length] == '"')
            return (struct json_value){value, (size_t)(end - value)};
        at = skip_space(end);
    }
    return (struct json_value){0};
}

bool json_same(struct json_value a, struct json_value b)
{
    if (!a.start || !b.start)
        return a.start == b.start;
    const char *left = a.start;
    const char *right = b.start;
    while (left < a.start + a.length && right < b.start + b.length) {
        size_t length = *left == '"' ? (size_t)(skip_string(left) - left) : 1;
        if (strncmp(left, right, length) != 0)
            return false;
        left = skip_space(left + length);
        right = skip_space(right + length);
    }
    return left >= a.start + a.length && right >= b.start + b.length;
}

double json_number(struct json_value value)
{
    double number = value.start ? strtod(value.start, NULL) : 0;
    return number >= 0 && number < 1e9 ? number : 0;
}

bool json_is_true(struct json_value value)
{
    return value.start && *value.start == 't';
}

char *json_text(struct json_value value)
{
    struct text text = {0};
    for (size_t i = 1; value.start && *value.start == '"' && i + 1 < value.length; i++) {
        char letter = value.start[i];
        if (letter == '\\' && strchr("\"\\/nt", value.start[i + 1])) {
            letter = value.start[++i];
            letter = (char)(letter == 'n' ? '\n' : letter == 't' ? '\t' : letter);
        }
        text_add_bytes(&text, &letter, 1);
    }
    return text_take(&text);
}
