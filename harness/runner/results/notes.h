/* What a case tells beside its verdict: the info values that it exchanged, and its measurements. */
#pragma once

#include "harness/base/text.h"
#include "harness/base/words.h"
#include "harness/protocol/frame.h"

/* The zero value is empty. */
struct notes {
    struct text exchange;     /* the items of a JSON array */
    struct text measurements; /* the members of a JSON object */
    struct text both;
    char *printed;
    struct words complaints; /* lines that came with failures, and may arrive late */
};

/* Does nothing for another type of frame. */
void notes_add(struct notes *notes, const struct frame *frame);
/* Keeps the first line of words that the library printed in a case that passed. */
void notes_add_printed(struct notes *notes, const char *printed, bool passed);
void notes_clear(struct notes *notes);
/* As members of a record. It lasts until the next call. */
const char *notes_members(struct notes *notes);
void notes_free(struct notes *notes);
