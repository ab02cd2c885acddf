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
#define MAX_DISMISSED 64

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

struct job job_start(char *const *command, char *const *environment, enum crowding crowding)
{
    return (struct job){.process = process_start(command, environment, crowding)};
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

static void read_output(struct job *job, char *bytes, size_t capacity)
{
    if (job->read_up_to) {
        size_t left = job->unread.length - job->read_up_to;
        memmove(job->unread.chars, job->unread.chars + job->read_up_to, left);
        text_truncate(&job->unread, left);
        job->read_up_to = 0;
    }
    text_add_bytes(&job->unread, bytes,
                   read_some(job->process.output, bytes, capacity, &job->output_ended));
}

void jobs_read(struct job *const *jobs, size_t count, double deadline)
{
    struct pollfd pipes[2 * count];
    for (size_t i = 0; i < count; i++) {
        const struct job *job = jobs[i];
        pipes[2 * i] = (struct pollfd){job->errors_ended ? -1 : job->process.errors, POLLIN, 0};
        pipes[2 * i + 1] = (struct pollfd){job->output_ended ? -1 : job->process.output, POLLIN, 0};
    }
    double seconds = fmax(0, fmin(deadline - seconds_now(), MAX_WAIT_SECONDS));
    if (poll(pipes, 2 * count, (int)ceil(1000 * seconds)) <= 0)
        return;
    char bytes[65536];
    for (size_t i = 0; i < count; i++) {
        struct job *job = jobs[i];
        if (pipes[2 * i].revents)
            collect(job, bytes,
                    read_some(job->process.errors, bytes, sizeof bytes, &job->errors_ended));
        if (pipes[2 * i + 1].revents)
            read_output(job, bytes, sizeof bytes);
    }
}

enum job_event job_take(struct job *job, struct frame *frame)
{
    if (stop_signal)
        return JOB_INTERRUPTED;
    if (take_frame(job, frame))
        return JOB_FRAME;
    return job->output_ended && job->errors_ended ? JOB_ENDED : JOB_QUIET;
}

enum job_event job_next(struct job *job, double deadline, struct frame *frame)
{
    /* One more look after the deadline, in case it was the runner that stood still. */
    for (bool overdue = false;;) {
        enum job_event event = job_take(job, frame);
        if (event != JOB_QUIET)
            return event;
        if (overdue)
            return JOB_TIMEOUT;
        overdue = seconds_now() >= deadline;
        jobs_read(&job, 1, deadline);
    }
}

int job_finish(struct job *job)
{
    process_stop(&job->process);
    /* A process that the supervisor may not kill could hold the pipes open for ever. */
    double deadline = seconds_now() + 10;
    while (!(job->output_ended && job->errors_ended) && seconds_now() < deadline) {
        jobs_read(&job, 1, deadline);
        for (struct frame late; take_frame(job, &late);)
            continue;
    }
    text_free(&job->unread);
    return process_finish(&job->process);
}

static struct job dismissed[MAX_DISMISSED];
static size_t dismissed_count;

static void finish_dismissed(size_t index)
{
    job_finish(&dismissed[index]);
    text_free(&dismissed[index].printed);
    dismissed[index] = dismissed[--dismissed_count];
}

static void finish_all_dismissed(void)
{
    while (dismissed_count)
        finish_dismissed(0);
}

void job_dismiss(struct job *job)
{
    static bool finishes_at_exit;
    if (!finishes_at_exit)
        finishes_at_exit = atexit(finish_all_dismissed) == 0;
    process_stop(&job->process);
    for (size_t i = dismissed_count; i-- > 0;)
        if (process_has_ended(&dismissed[i].process))
            finish_dismissed(i);
    if (dismissed_count == MAX_DISMISSED)
        finish_dismissed(0);
    dismissed[dismissed_count] = *job;
    dismissed[dismissed_count++].printed = (struct text){0};
}

void exit_if_stopped(void)
{
    if (stop_signal)
        exit(128 + stop_signal);
}
