#include "job.h"

#include "harness/base/clock.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PRINTED_BYTES (32 << 10)
#define MAX_LINE_BYTES (256 << 10)
#define MAX_WAIT_SECONDS 1.0
#define MAX_DISMISSED 8

volatile sig_atomic_t stop_signal;

static void on_stop_signal(int number)
{
    stop_signal = number;
}

void catch_stop_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        struct sigaction old;
        sigaction(numbers[i], NULL, &old);
        if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_stop_signal}, NULL);
    }
    /* A closed pipe or a size limit is then an error that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

struct job job_start(char *const *command, char *const *environment, bool crowded)
{
    return (struct job){.process = process_start(command, environment, crowded)};
}

static void collect(struct job *job, const char *bytes, size_t size)
{
    size_t room = MAX_PRINTED_BYTES - job->printed.length;
    if (job->echo)
        fwrite(bytes, 1, size, stderr);
    else
        text_add_bytes(&job->printed, bytes, size < room ? size : room);
}

static bool take_frame(struct job *job, struct frame *frame)
{
    while (job->read_up_to < job->unread.length) {
        char *line = job->unread.chars + job->read_up_to;
        size_t left = job->unread.length - job->read_up_to;
        char *end = memchr(line, '\n', left);
        if (!end && !job->output_ended && left < MAX_LINE_BYTES)
            return false;
        size_t length = end ? (size_t)(end - line) : left;
        job->read_up_to += length + (end != NULL);
        line[length] = '\0';
        for (char *nul = line; (nul = memchr(nul, '\0', (size_t)(line + length - nul)));)
            *nul = ' ';
        bool framed = frame_parse(line, frame);
        if (*line) {
            collect(job, line, strlen(line));
            collect(job, "\n", 1);
        }
        if (framed)
            return true;
    }
    return false;
}

static size_t read_some(int descriptor, char *bytes, size_t capacity, bool *ended)
{
    ssize_t size = read(descriptor, bytes, capacity);
    *ended = size == 0 || (size < 0 && errno != EINTR);
    return size > 0 ? (size_t)size : 0;
}

static void read_pipes(struct job *job, double seconds)
{
    struct pollfd pipes[] = {{job->errors_ended ? -1 : job->process.errors, POLLIN, 0},
                             {job->output_ended ? -1 : job->process.output, POLLIN, 0}};
    if (poll(pipes, 2, (int)ceil(1000 * fmax(0, fmin(seconds, MAX_WAIT_SECONDS)))) <= 0)
        return;
    char bytes[65536];
    if (pipes[0].revents)
        collect(job, bytes, read_some(pipes[0].fd, bytes, sizeof bytes, &job->errors_ended));
    if (!pipes[1].revents)
        return;
    if (job->read_up_to) {
        size_t left = job->unread.length - job->read_up_to;
        memmove(job->unread.chars, job->unread.chars + job->read_up_to, left);
        text_truncate(&job->unread, left);
        job->read_up_to = 0;
    }
    text_add_bytes(&job->unread, bytes,
                   read_some(pipes[1].fd, bytes, sizeof bytes, &job->output_ended));
}

enum job_event job_next(struct job *job, double deadline, struct frame *frame)
{
    /* One more look after the deadline, in case it was the runner that stood still. */
    for (bool overdue = false;;) {
        if (stop_signal)
            return JOB_INTERRUPTED;
        if (take_frame(job, frame))
            return JOB_FRAME;
        if (job->output_ended && job->errors_ended)
            return JOB_ENDED;
        if (overdue)
            return JOB_TIMEOUT;
        overdue = seconds_now() >= deadline;
        read_pipes(job, deadline - seconds_now());
    }
}

int job_finish(struct job *job)
{
    process_stop(&job->process);
    /* A process that the supervisor may not kill could hold the pipes open for ever. */
    double deadline = seconds_now() + 10;
    while (!(job->output_ended && job->errors_ended) && seconds_now() < deadline) {
        read_pipes(job, MAX_WAIT_SECONDS);
        for (struct frame late; take_frame(job, &late);)
            continue;
    }
    text_free(&job->unread);
    return process_finish(&job->process);
}

static struct job dismissed[MAX_DISMISSED];
static size_t dismissed_count;

static void finish_dismissed(struct job *job)
{
    if (job->process.supervisor) {
        job_finish(job);
        text_free(&job->printed);
        job->process.supervisor = 0;
    }
}

static void finish_all_dismissed(void)
{
    for (size_t i = 0; i < MAX_DISMISSED; i++)
        finish_dismissed(&dismissed[i]);
}

void job_dismiss(struct job *job)
{
    process_stop(&job->process);
    if (dismissed_count == 0)
        atexit(finish_all_dismissed);
    struct job *place = &dismissed[dismissed_count++ % MAX_DISMISSED];
    finish_dismissed(place);
    *place = *job;
    place->printed = (struct text){0};
}

void exit_if_stopped(void)
{
    if (stop_signal)
        exit(128 + stop_signal);
}
