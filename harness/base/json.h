/* The little JSON that the runner needs, as it may depend on nothing but libc. */
#pragma once

#include "text.h"

#include <stdbool.h>

/* Adds a comma unless this is the first item. */
void json_separate(struct text *out);
void json_key(struct text *out, const char *key);
/* NULL gives null. Bytes that are no UTF-8 become U+FFFD. */
void json_string(struct text *out, const char *string);
void json_bool(struct text *out, bool value);
void json_string_member(struct text *out, const char *key, const char *string);
/* These leave out a member that is "", false or 0. */
void json_text_member_if_any(struct text *out, const char *key, const char *string);
void json_flag_member(struct text *out, const char *key, bool flag);
void json_count_member(struct text *out, const char *key, uint64_t count);

/* The source text of a value. */
struct json_value {
    const char *start;
    size_t length;
};

/* Whether the text is one well-formed object, with at most white space around it. */
bool json_is_object(const char *text);
/* A member of a well-formed object. Its start is NULL if there is none. */
struct json_value json_member(const char *object, const char *key);
/* Compares all but the white space between tokens. */
bool json_same(struct json_value a, struct json_value b);
/* 0 for what is no number from 0 to 1e9. */
double json_number(struct json_value value);
bool json_is_true(struct json_value value);
/* A string's content, with \u escapes left as they are; "" for any other value. Free it. */
char *json_text(struct json_value value);
