/*
 * What ranks tell the runner. A frame is one line of standard output, which every launcher
 * forwards: a marker, tab-separated fields and a checksum. So the library's own output, and a
 * frame that the launcher tore, are never taken for a frame. docs/architecture.md lists the frames.
 */
#pragma once

#include "verdict.h"

#include <stddef.h>

#define FRAME_MAX_FIELDS 28

/* Builds frames without allocating, as the fault trap sends them too. Long fields are cut. */
struct frame_writer {
    size_t length, frame_start;
    char bytes[12288];
};

void frame_begin(struct frame_writer *writer, const char *type);
void frame_add(struct frame_writer *writer, const char *field);
void frame_add_number(struct frame_writer *writer, uint64_t number);
void frame_add_verdict(struct frame_writer *writer, const struct verdict *verdict);
void frame_end(struct frame_writer *writer);
/* Keeps standard output for frames, and sends what else is printed there to standard error. */
void frame_reserve_output(void);
/* Writes the finished frames to standard output in one piece. */
void frame_flush(struct frame_writer *writer);
/* Sends one frame of two fields. */
void frame_send(const char *type, const char *first, const char *second);

struct frame {
    const char *type;
    int count;
    char *fields[FRAME_MAX_FIELDS];
};

/* Splits a line in place if it ends in a whole frame. `line` then holds what came before that. */
bool frame_parse(char *line, struct frame *frame);
bool frame_is(const struct frame *frame, const char *type, int field_count);
uint64_t frame_number(const struct frame *frame, int field);

#define VERDICT_FIELDS (1 + VERDICT_FIELD_COUNT)
bool frame_verdict(const struct frame *frame, int first_field, struct verdict *verdict);
