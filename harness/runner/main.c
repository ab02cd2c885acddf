/* mpikinds, the runner: selects cases, launches the worker, watches it and records. */
#include "harness/base/clock.h"
#include "run.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int list_cases(const struct catalogue *catalogue)
{
    signal(SIGPIPE, SIG_DFL);
    for (size_t i = 0; i < catalogue->count; i++)
        puts(catalogue->entries[i].id);
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the list: %s", strerror(errno));
    return 0;
}

/* A GPU job must not go green because the required cases were left out. */
static void check_required_kinds(const struct run *run)
{
    static const char *const vendors[] = {"cuda", "rocm"};
    const char *have = run->launcher.gpu_vendor;
    for (size_t i = 0; i < LENGTH(vendors); i++)
        if (strstr(run->options.required, vendors[i]) && !(have && strcmp(have, vendors[i]) == 0))
            die("--require names %s, but this run has no such GPU; see --gpu", vendors[i]);
}

static int run_suite(struct run *run)
{
    if (run->options.baseline)
        run->baseline = baseline_load(run->options.baseline);
    folder_check(&run->options);
    run->io_dir = folder_for_io(run->options.io_dir ? run->options.io_dir : run->options.output);
    choose_gpu(&run->launcher, run->options.gpu);
    check_required_kinds(run);
    catalogue_keep_vendor(&run->catalogue, run->launcher.gpu_vendor);
    run->facts = discover(&run->launcher);
    /* The ranks have the last word, whatever was asked for. */
    run->launcher.emulated = strcmp(run->facts.evidence, "emulated") == 0;

    folder_open(run);
    print_heading(run);
    run_remaining_cases(run);
    folder_save_manifest(run, run->tally.recorded == run->catalogue.count);
    int status = print_summary(run);
    exit_if_stopped();
    return status;
}

int main(int argc, char **argv)
{
    static struct run run;
    run.started = seconds_now();
    run.options = parse_options(argc, argv);
    catch_stop_signals();
    run.catalogue = catalogue_load(&run.options);
    if (run.options.command == COMMAND_LIST)
        return list_cases(&run.catalogue);
    run.launcher = launcher_create(&run.options, run.catalogue.library);
    return run.options.command == COMMAND_RUN ? run_suite(&run) : debug_case(&run);
}
