#include "launcher.h"

#include "capacity.h"
#include "config.h"
#include "harness/base/install.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

/* Stand-ins for the placeholders while the shell's rules, which forbid braces, are applied. */
#define NP_MARK "%mpikinds-np%"
#define EXE_MARK "%mpikinds-exe%"

/* What a library needs to launch at all. A variable that the user has set is left alone. */
static const struct {
    const char *library, *variable, *value;
    bool only_as_root;
} launch_settings[] = {
    {"Open MPI", "OMPI_ALLOW_RUN_AS_ROOT", "1", true},
    {"Open MPI", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", true},
    {"Open MPI", "OMPI_MCA_mpi_yield_when_idle", "1", false},
    {"Open MPI v4", "OMPI_MCA_rmaps_base_oversubscribe", "1", false},
    {"Open MPI v5", "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", false},
    /* Otherwise srun lets the other ranks wait for one that has died, which looks like a hang. */
    {"", "SLURM_KILL_BAD_EXIT", "1", false},
    /* Otherwise jobs that run at once are all pinned to the first cores, or wait for each other. */
    {"Open MPI v4", "OMPI_MCA_hwloc_base_binding_policy", "none", false},
    {"Open MPI", "PRTE_MCA_hwloc_default_binding_policy", "none", false},
    {"Intel(R) MPI", "I_MPI_PIN", "0", false},
    {"MVAPICH2", "MV2_ENABLE_AFFINITY", "0", false},
    {"MVAPICH", "MVP_ENABLE_AFFINITY", "0", false},
    {"CRAY MPICH", "PALS_CPU_BIND", "none", false},
    {"", "SLURM_CPU_BIND", "none", false},
    {"", "SLURM_OVERLAP", "1", false},
};

static void split_command(const char *command, struct words *words)
{
    char *half_marked = replaced(command, "{np}", NP_MARK);
    char *marked = replaced(half_marked, "{exe}", EXE_MARK);
    wordexp_t split;
    if (wordexp(marked, &split, WRDE_NOCMD) != 0 || split.we_wordc == 0)
        die("--launcher must be one simple command, with its quotes closed: %s", command);
    for (size_t i = 0; i < split.we_wordc; i++) {
        char *half_restored = replaced(split.we_wordv[i], NP_MARK, "{np}");
        words_take(words, replaced(half_restored, EXE_MARK, "{exe}"));
        free(half_restored);
    }
    wordfree(&split);
    free(marked);
    free(half_marked);
}

static bool is_runnable(const char *program)
{
    if (strchr(program, '/'))
        return access(program, X_OK) == 0;
    char *folders = formatted("%s", getenv("PATH") ? getenv("PATH") : "/bin:/usr/bin");
    bool found = false;
    for (char *rest = folders, *folder; !found && (folder = strsep(&rest, ":"));) {
        char *path = formatted("%s/%s", *folder ? folder : ".", program);
        found = access(path, X_OK) == 0;
        free(path);
    }
    free(folders);
    return found;
}

static struct words template_of(const char *command, const char *library)
{
    struct words template = {0};
    if (command) {
        split_command(command, &template);
    } else {
        words_add(&template, DEFAULT_MPIEXEC);
        /* Later versions rename the variable for this again, but all know the option. */
        if (strstr(library, "Open MPI") && !strstr(library, "Open MPI v4") &&
            !strstr(library, "Open MPI v5"))
            words_add(&template, "--oversubscribe");
    }
    if (!command && !*DEFAULT_MPIEXEC)
        die("the MPI that this was built with has no mpiexec; name a launcher with --launcher");
    if (!is_runnable(template.items[0]))
        die("the launcher '%s' does not exist or is not executable; name one with --launcher",
            template.items[0]);

    bool has_np = command && strstr(command, "{np}");
    bool has_exe = command && strstr(command, "{exe}");
    if (has_exe && !has_np)
        die("--launcher has {exe}, so it needs {np} too: %s", command);
    if (!has_np) {
        words_add(&template, NUMPROC_FLAG);
        words_add(&template, "{np}");
    }
    if (!has_exe)
        words_add(&template, "{exe}");
    return template;
}

struct launcher launcher_create(const struct options *options, const char *library)
{
    struct launcher launcher = {.template = template_of(options->launcher, library),
                                .spins = !strstr(library, "Open MPI"),
                                .fatal_access = options->fatal_access,
                                .jobs = 1};
    for (size_t i = 0; i < LENGTH(launch_settings); i++)
        if (strstr(library, launch_settings[i].library) && !getenv(launch_settings[i].variable) &&
            (!launch_settings[i].only_as_root || geteuid() == 0))
            words_take(&launcher.environment,
                       formatted("%s=%s", launch_settings[i].variable, launch_settings[i].value));
    return launcher;
}

/* The word at which the options of one app context start: the rank count's flag. */
static size_t context_start(const struct words *template)
{
    size_t at = 0;
    while (!strstr(template->items[at], "{np}"))
        at++;
    return at > 1 && strcmp(template->items[at], "{np}") == 0 ? at - 1 : at;
}

static void add_request(struct words *words, const char *option, const char *value)
{
    if (option) {
        words_add(words, option);
        words_add(words, value);
    }
}

/* Fills in the template from one word on. */
static void add_context(struct words *command, const struct words *template, size_t first,
                        int ranks, const struct words *arguments, const char *option,
                        const char *value)
{
    size_t start = context_start(template);
    /* Inside a longer word, such as the script of sh -c, a shell will read the program. */
    bool in_script = strstr(template->items[start], "{exe}");
    struct words program = {0};
    add_request(&program, in_script ? option : NULL, value);
    words_take(&program, installed_path("bin/mpikinds-rank"));
    for (size_t i = 0; i < arguments->count; i++)
        words_add(&program, arguments->items[i]);
    char *program_line = words_quoted(&program);
    char *count = formatted("%d", ranks);

    for (size_t at = first; at < template->count; at++) {
        add_request(command, at == start && !in_script ? option : NULL, value);
        if (strcmp(template->items[at], "{exe}") == 0) {
            for (size_t i = 0; i < program.count; i++)
                words_add(command, program.items[i]);
            continue;
        }
        char *counted = replaced(template->items[at], "{np}", count);
        words_take(command, replaced(counted, "{exe}", program_line));
        free(counted);
    }
    words_free(&program);
    free(program_line);
    free(count);
}

struct job launch_ranks(struct launcher *launcher, unsigned slot, int ranks,
                        const struct words *arguments, const struct request *request)
{
    const struct words *template = &launcher->template;
    struct request asked = request && request->option ? *request : (struct request){0};
    struct words command = {0};
    add_context(&command, template, 0, asked.values[1] ? 1 : ranks, arguments, asked.option,
                asked.values[0]);
    if (asked.values[1]) {
        words_add(&command, ":");
        add_context(&command, template, context_start(template), 1, arguments, asked.option,
                    asked.values[1]);
    }
    launcher->launches++;
    bool crowded = launcher->spins && (unsigned)ranks * launcher->jobs > local_cores();
    struct job job = job_start(words_list(&command), words_list(&launcher->environment),
                               !crowded    ? ROOMY
                               : slot == 0 ? CROWDED_WAKING
                                           : CROWDED);
    words_free(&command);
    return job;
}

struct words worker_arguments(const struct launcher *launcher, const char *mode, int ranks,
                              char *const *settings)
{
    struct words arguments = {0};
    if (launcher->gpu.emulated) {
        words_add(&arguments, "emulate");
        words_add(&arguments, launcher->gpu.vendor->name);
    }
    for (; settings && *settings; settings++)
        words_add(&arguments, *settings);
    words_add(&arguments, "--");
    words_add(&arguments, mode);
    words_take(&arguments, formatted("%d", ranks));
    if (launcher->gpu.vendor)
        words_take(&arguments, formatted("gpu=%s", launcher->gpu.vendor->name));
    return arguments;
}

void exit_if_refused(const struct launcher *launcher, const struct frame *frame, int ranks)
{
    if (!frame_is(frame, "refused", 2))
        return;
    if (strcmp(frame->fields[0], "gpu") == 0)
        die("a rank cannot use the %s%s GPU: %s", launcher->gpu.emulated ? "emulated " : "",
            launcher->gpu.vendor->name, frame->fields[1]);
    die("%d ranks were launched, but MPI_COMM_WORLD has %s. The launcher '%s' seems to belong to "
        "another MPI than the one that mpikinds was built with%s",
        ranks, frame->fields[1], launcher->template.items[0],
        *DEFAULT_MPIEXEC ? ", whose launcher is " DEFAULT_MPIEXEC : "");
}

void exit_for_failed_launches(const struct launcher *launcher, const struct job *job, int ranks,
                              int status, bool timed_out)
{
    char *ending = timed_out ? formatted("did not start within %.0f s", SECONDS_TO_START)
                             : formatted("ended %d times before any case started, last with "
                                         "status %d",
                                         LAUNCH_ATTEMPTS, status);
    die("a job of %d rank%s %s. Does the launcher '%s' work, and belong to the MPI that mpikinds "
        "was built with? It printed%s\n%.4000s",
        ranks, ranks == 1 ? "" : "s", ending, launcher->template.items[0],
        job->printed.length ? ":" : " nothing.", text_string(&job->printed));
}
