/* For benchmark.py: a worker with STAND_IN_CASES cases, which only sleeps STAND_IN_MICROSECONDS in
 * each. */
#include "harness/protocol/frame.h"
#include "harness/protocol/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CASES_PER_CELL 70

static struct frame_writer frames;

static void list(size_t cases)
{
    for (size_t i = 0; i < cases; i++) {
        char procedure[32];
        char id[96];
        snprintf(procedure, sizeof procedure, "MPI_Stand_in_%zu", i / CASES_PER_CELL);
        snprintf(id, sizeof id, "api/%s/system/int,n=%zu,np=2,layout=vector,pointer=base",
                 procedure, i);
        const char *fields[] = {id,  procedure, "",  "system", "\"ranks\": 2",
                                "",  "2--",     "2", "0",      "0",
                                "1", "0",       "1", "0",      "0",
                                "0", "",        "0", "0",      "0",
                                "0", "0",       "",  "0",      "0"};
        frame_begin(&frames, "case");
        for (size_t field = 0; field < LENGTH(fields); field++)
            frame_add(&frames, fields[field]);
        frame_end(&frames);
    }
}

static size_t setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtoul(value, NULL, 10) : 0;
}

static void report(const char *plan)
{
    useconds_t microseconds = (useconds_t)setting("STAND_IN_MICROSECONDS");
    size_t step = 0;
    for (struct plan_range range; plan_next(&plan, &range);) {
        for (size_t end = step + range.count; step < end; step++) {
            frame_begin(&frames, "begin");
            frame_add_number(&frames, step);
            frame_end(&frames);
            if (microseconds) {
                frame_flush(&frames);
                usleep(microseconds);
            }
            frame_begin(&frames, "end");
            frame_add_number(&frames, step);
            frame_add_number(&frames, 0);
            frame_add_verdict(&frames, &(struct verdict){OUTCOME_PASS});
            frame_end(&frames);
        }
    }
}

int main(int argc, char **argv)
{
    static const char *const facts[] = {"library", "library_build", "library_path", "mpi_version",
                                        "evidence"};
    for (size_t i = 0; i < LENGTH(facts); i++)
        frame_send("fact", facts[i], "none");
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "catalogue") == 0)
            list(setting("STAND_IN_CASES"));
        else if (strncmp(argv[i], "plan=", 5) == 0)
            report(argv[i] + 5);
    }
    frame_flush(&frames);
    return 0;
}
