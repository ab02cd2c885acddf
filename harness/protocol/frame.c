#include "frame.h"

#include "harness/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARKER "@mpikinds\t"
/* Kept free for the separators of the remaining fields and the checksum. */
#define RESERVE (FRAME_MAX_FIELDS + 16)

static int output = STDOUT_FILENO;

static uint32_t checksum(const char *bytes, size_t size)
{
    return (uint32_t)hash_bytes(bytes, size);
}

void frame_begin(struct frame_writer *writer, const char *type)
{
    if (writer->length > sizeof writer->bytes / 2)
        frame_flush(writer);
    /* A launcher may put an unfinished line of either stream in front, and then cut the two short.
     */
    if (writer->length == 0)
        writer->bytes[writer->length++] = '\n';
    writer->frame_start = writer->length;
    memcpy(writer->bytes + writer->length, MARKER, strlen(MARKER));
    writer->length += strlen(MARKER);
    frame_add(writer, type);
}

void frame_add(struct frame_writer *writer, const char *field)
{
    char *out = writer->bytes + writer->length;
    const char *limit = writer->bytes + sizeof writer->bytes - RESERVE;
    for (; *field && out < limit; field++) {
        char letter = *field;
        if (letter == '\\' || letter == '\t' || letter == '\n' || letter == '@') {
            *out++ = '\\';
            *out++ = (char)(letter == '\t'   ? 't'
                            : letter == '\n' ? 'n'
                            : letter == '@'  ? 'a'
                                             : '\\');
        } else {
            /* A terminal between rank and runner may rewrite control characters. */
            *out++ = (char)((unsigned char)letter < ' ' ? ' ' : letter);
        }
    }
    *out++ = '\t';
    writer->length = (size_t)(out - writer->bytes);
}

void frame_add_number(struct frame_writer *writer, uint64_t number)
{
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    frame_add(writer, first);
}

void frame_add_verdict(struct frame_writer *writer, const struct verdict *verdict)
{
    frame_add(writer, outcome_names[verdict->outcome]);
    for (size_t i = 0; i < VERDICT_FIELD_COUNT; i++) {
        if (verdict_fields[i].type == FIELD_TEXT)
            frame_add(writer, verdict_text(verdict, &verdict_fields[i]));
        else
            frame_add_number(writer, verdict_number(verdict, &verdict_fields[i]));
    }
}

void frame_end(struct frame_writer *writer)
{
    uint32_t sum =
        checksum(writer->bytes + writer->frame_start, writer->length - writer->frame_start);
    writer->length += (size_t)sprintf(writer->bytes + writer->length, "%08" PRIx32 "\n", sum);
}

/* The library's output could otherwise land in the middle of a frame. */
void frame_reserve_output(void)
{
    output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

void frame_flush(struct frame_writer *writer)
{
    for (size_t done = 0; done < writer->length;) {
        ssize_t written = write(output, writer->bytes + done, writer->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){output, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            _exit(EXIT_SETUP); /* nobody is listening any more */
    }
    writer->length = 0;
}

void frame_send(const char *type, const char *first, const char *second)
{
    struct frame_writer writer;
    writer.length = 0;
    frame_begin(&writer, type);
    frame_add(&writer, first);
    frame_add(&writer, second);
    frame_end(&writer);
    frame_flush(&writer);
}

static void unescape(char *field)
{
    char *out = field = strchr(field, '\\');
    if (!field)
        return;
    for (; *field; field++) {
        char letter = *field;
        if (letter == '\\' && field[1]) {
            field++;
            letter = (char)(*field == 't'   ? '\t'
                            : *field == 'n' ? '\n'
                            : *field == 'a' ? '@'
                                            : '\\');
        }
        *out++ = letter;
    }
    *out = '\0';
}

bool frame_parse(char *line, struct frame *frame)
{
    char *start = strrchr(line, MARKER[0]);
    if (!start || strncmp(start, MARKER, strlen(MARKER)) != 0)
        return false;
    char *sum = strrchr(start, '\t') + 1;
    char *end;
    if (strtoul(sum, &end, 16) != checksum(start, (size_t)(sum - start)) || end - sum != 8)
        return false;

    *start = '\0';
    sum[-1] = '\0';
    char *rest = start + strlen(MARKER);
    frame->type = strsep(&rest, "\t");
    for (frame->count = 0; rest && frame->count < FRAME_MAX_FIELDS; frame->count++) {
        frame->fields[frame->count] = strsep(&rest, "\t");
        unescape(frame->fields[frame->count]);
    }
    return true;
}

bool frame_is(const struct frame *frame, const char *type, int field_count)
{
    return frame->count == field_count && strcmp(frame->type, type) == 0;
}

uint64_t frame_number(const struct frame *frame, int field)
{
    return strtoull(frame->fields[field], NULL, 10);
}

bool frame_verdict(const struct frame *frame, int first_field, struct verdict *verdict)
{
    char *const *fields = frame->fields + first_field;
    int outcome = name_index(fields[0], outcome_names, OUTCOME_COUNT);
    *verdict = (struct verdict){.outcome = (enum outcome)outcome};
    for (size_t i = 0; i < VERDICT_FIELD_COUNT; i++)
        verdict_set(verdict, &verdict_fields[i], fields[1 + i]);
    return outcome >= 0;
}
