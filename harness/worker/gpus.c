/* Starts a rank's GPU as its job's cases need it. */
#include "harness/protocol/frame.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

#define EMULATED_GPUS 4

static int gpus_of_host;

/* As a job script does. A list that the user or the scheduler has set is narrowed. */
static void show_one_gpu(const char *variable, int number)
{
    const char *list = getenv(variable);
    for (int i = 0; list && i < number && strchr(list, ','); i++)
        list = strchr(list, ',') + 1;
    char *one = list ? formatted("%.*s", (int)strcspn(list, ","), list) : formatted("%d", number);
    setenv(variable, one, 1);
    free(one);
}

void prepare_gpus(const struct gpu_options *options, enum gpu_use use)
{
    gpus_of_host = options->count;
    if (!options->vendor || use == GPUS_AS_GIVEN)
        return;
    const char *variable = vendor_of(options->vendor)->visible;
    if (gpu_emulator() && gpus_of_host < 2) {
        char *count = formatted("%d", gpus_of_host = EMULATED_GPUS);
        setenv(EMULATOR_GPUS_VARIABLE, count, 1);
        free(count);
        unsetenv(variable);
    }
    if (use == GPU_ONE_VISIBLE && has_several_gpus())
        show_one_gpu(variable, (options->first + gpu_local_rank()) % gpus_of_host);
}

bool has_several_gpus(void)
{
    return gpus_of_host > 1;
}

void start_gpu(const struct gpu_options *options, struct launch_needs needs,
               struct gpu_description *description)
{
    struct gpu_setup choice = {options->first + gpu_local_rank(), needs.runtime_first,
                               needs.gpus == GPU_NOT_CURRENT};
    const char *failure = options->vendor ? gpu_start(options->vendor, choice, description) : NULL;
    if (failure) {
        frame_send("refused", "gpu", failure);
        exit(EXIT_SETUP);
    }
}
