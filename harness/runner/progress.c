/* Progress: one line that is redrawn on a terminal, plain lines in a log. */
#include "harness/base/clock.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SECONDS_BETWEEN_DRAWS 0.1
#define SECONDS_BETWEEN_LINES 15.0

static bool line_is_drawn;

static bool on_terminal(void)
{
    static int answer = -1;
    if (answer < 0) {
        const char *type = getenv("TERM");
        answer = isatty(STDOUT_FILENO) && !(type && strcmp(type, "dumb") == 0);
    }
    return answer;
}

void progress_clear(void)
{
    if (line_is_drawn)
        fputs("\r\033[K", stdout);
    line_is_drawn = false;
    fflush(stdout);
}

static void print_counts(const struct run *run, double elapsed)
{
    const struct tally *tally = &run->tally;
    size_t failed = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        failed += is_failure(outcome) ? tally->outcomes[outcome].count : 0;
    long left =
        (long)(elapsed / (double)tally->launched * (double)(tally->to_launch - tally->launched));
    printf("%zu/%zu cases: %zu passed, %zu failed; %ld:%02ld left", tally->recorded,
           run->catalogue.count, tally->outcomes[OUTCOME_PASS].count, failed, left / 60, left % 60);
}

void progress_note(struct run *run, const struct case_entry *entry, const struct verdict *verdict)
{
    static double last_shown;
    double now = seconds_now();
    if (last_shown == 0)
        last_shown = on_terminal() ? now - SECONDS_BETWEEN_DRAWS : now;

    if (!on_terminal() && is_failure(verdict->outcome) && !entry->cell->shown_failing) {
        entry->cell->shown_failing = true; /* one line for a cell, not hundreds */
        printf("%s %s\n", outcome_names[verdict->outcome], entry->id);
        fflush(stdout);
    }
    if (now - last_shown < (on_terminal() ? SECONDS_BETWEEN_DRAWS : SECONDS_BETWEEN_LINES))
        return;
    last_shown = now;
    fputs(on_terminal() ? "\r" : "", stdout);
    print_counts(run, now - run->started);
    fputs(on_terminal() ? "\033[K" : "\n", stdout);
    line_is_drawn = on_terminal();
    fflush(stdout);
}
