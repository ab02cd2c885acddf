/* For benchmark.py: a worker with STAND_IN_CASES cases, which does nothing but report them. */
#include "harness/protocol/frame.h"
#include "harness/protocol/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
        const char *fields[] = {
            id,  procedure, "", "system", "\"ranks\": 2", "", "2--", "2", "0", "0", "1", "0",
            "1", "0",       "", "0"};
        frame_begin(&frames, "case");
        for (size_t field = 0; field < LENGTH(fields); field++)
            frame_add(&frames, fields[field]);
        frame_end(&frames);
    }
}

static void report(size_t cases, struct plan_reader plan)
{
    for (size_t position = 0; position < cases; position++) {
        if (!plan_has_next(&plan))
            continue;
        for (int ending = 0; ending < 2; ending++) {
            frame_begin(&frames, ending ? "end" : "begin");
            frame_add_number(&frames, position);
            frame_add_number(&frames, false);
            if (ending) {
                frame_add_number(&frames, 0);
                frame_add_verdict(&frames, &(struct verdict){OUTCOME_PASS});
            }
            frame_end(&frames);
        }
    }
}

int main(int argc, char **argv)
{
    const char *setting = getenv("STAND_IN_CASES");
    size_t cases = setting ? strtoul(setting, NULL, 10) : 0;
    static const char *const facts[] = {"library", "library_build", "library_path", "mpi_version",
                                        "evidence"};
    for (size_t i = 0; i < LENGTH(facts); i++)
        frame_send("fact", facts[i], "none");
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "catalogue") == 0)
            list(cases);
        else if (strncmp(argv[i], "plan=", 5) == 0)
            report(cases, (struct plan_reader){.rest = argv[i] + 5});
    }
    frame_flush(&frames);
    return 0;
}
