/* Builds a catalogue from the worker's frames. */
#pragma once

#include "harness/protocol/frame.h"
#include "harness/runner/policy/catalogue.h"

/* Its first field is the id. */
bool is_case_frame(const struct frame *frame);

/*
 * Counts the case in its group, and in its cell if the profile has it. The entry's id lies in the
 * frame, and its other texts are missing until catalogue_add() keeps it.
 */
struct case_entry entry_of_frame(struct catalogue *catalogue, const struct frame *frame,
                                 enum profile profile);
void catalogue_add(struct catalogue *catalogue, struct case_entry entry, const struct frame *frame);
/* For the frames that are no cases. */
void catalogue_note(struct catalogue *catalogue, const struct frame *frame, enum profile profile);

/* For search trees of strings. */
int compare_strings(const void *a, const void *b);
/* One copy of each text, as most are shared by hundreds of cases. */
const char *interned(const char *string);
