#include "steps.h"

#include "request.h"

#include <stdlib.h>

struct job launch_steps(struct launcher *launcher, const struct step *steps, size_t *count,
                        const char *io_dir, char *const *debugger)
{
    struct plan_writer writer = {0};
    for (size_t i = 0; i < *count; i++)
        if (!plan_add(&writer, steps[i].mode, steps[i].entry->position))
            *count = i;
    char *plan = plan_finish(&writer);

    const struct group *group = steps->entry->group;
    struct request request =
        group->requests_its_kinds ? launcher->gpu_request : request_for(launcher, group->requests);
    struct words arguments = worker_arguments(launcher, "run", group->ranks, debugger);
    words_take(&arguments, formatted("group=%s", group->name));
    words_take(&arguments, formatted("plan=%s", plan));
    words_take(&arguments, formatted("io-dir=%s", io_dir));
    if (request.option)
        words_take(&arguments, formatted("request-option=%s", request.option));
    if (debugger)
        words_add(&arguments, "no-trap");
    struct job job = launch_ranks(launcher, group->ranks, &arguments, &request);
    words_free(&arguments);
    free(plan);
    return job;
}
