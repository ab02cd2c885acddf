/* The words of PTX: tokens, types, and what the name of an instruction means. */
#pragma once

#include "ptx_program.h"

#include <string.h>

/* A name, a number, or one other character. It is empty at the end of the text. */
struct token {
    const char *start;
    size_t length;
};

struct token next_token(const char **text);

static inline bool same_tokens(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool token_is(struct token token, const char *word)
{
    return same_tokens(token, (struct token){word, strlen(word)});
}

/* For a name such as ".s32". Its bits are 0 if that is no type. */
struct type type_named(struct token name);

struct form {
    struct instruction instruction; /* without its operands */
    int sources;                    /* how many operands follow the result */
    int vector_length;              /* of a load or a store */
    bool is_real;
};

/* For a name such as "setp.lt.s64". False if any part of it is not understood. */
bool form_named(struct token name, struct form *form);
