#include "process.h"

#include "harness/base/clock.h"
#include "harness/base/install.h"
#include "harness/base/text.h"
#include "leftovers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* For a launcher to remove its shared memory and session folder, or to cancel a job step. */
#define SECONDS_TO_TIDY_UP 5.0
/* For a launcher to notice that its ranks are gone, before it is asked to stop. */
#define SECONDS_TO_NOTICE 0.25

static struct timespec job_started; /* in the supervisor */

static pid_t parent_of(pid_t pid)
{
    char path[64];
    char line[512] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    ssize_t size = read(descriptor, line, sizeof line - 1);
    close(descriptor);
    const char *after_name = size > 0 ? strrchr(line, ')') : NULL;
    return after_name ? (pid_t)strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

static bool is_descendant(pid_t pid)
{
    while (pid > 1 && (pid = parent_of(pid)) != getpid())
        continue;
    return pid == getpid();
}

static bool runs_program(pid_t pid, const struct stat *program)
{
    char path[64];
    struct stat running;
    snprintf(path, sizeof path, "/proc/%d/exe", pid);
    return stat(path, &running) == 0 && running.st_dev == program->st_dev &&
           running.st_ino == program->st_ino;
}

/* Kills this process's descendants: all, or those that run one program. Returns how many. */
static int kill_descendants(const struct stat *program)
{
    int killed = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 1 || (program && !runs_program(pid, program)) || !is_descendant(pid))
            continue;
        if (program)
            unlink_shared_memory(pid, job_started);
        killed += kill(pid, SIGKILL) == 0;
    }
    if (processes)
        closedir(processes);
    return killed;
}

struct supervisor {
    pid_t child;
    int signals;
    bool child_ended;
    int status;
};

/* Reaps what has ended. Returns whether the supervisor itself was told to stop. */
static bool take_signal(struct supervisor *supervisor)
{
    struct signalfd_siginfo info = {.ssi_signo = SIGCHLD};
    if (read(supervisor->signals, &info, sizeof info) < 0)
        return false;
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == supervisor->child) {
            supervisor->child_ended = true;
            supervisor->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
    return info.ssi_signo != SIGCHLD;
}

static void await_child(struct supervisor *supervisor, double seconds)
{
    double deadline = seconds_now() + seconds;
    while (!supervisor->child_ended && seconds_now() < deadline)
        if (poll(&(struct pollfd){supervisor->signals, POLLIN, 0}, 1, 20) > 0)
            take_signal(supervisor);
}

/* Launchers give stuck ranks seconds to leave, so local ranks are killed first. */
static void stop_child(struct supervisor *supervisor)
{
    char *path = installed_path("bin/mpikinds-worker");
    struct stat worker;
    if (stat(path, &worker) == 0 && kill_descendants(&worker) > 0)
        await_child(supervisor, SECONDS_TO_NOTICE);
    free(path);
    if (!supervisor->child_ended)
        kill(supervisor->child, SIGTERM);
    await_child(supervisor, SECONDS_TO_TIDY_UP);
}

static _Noreturn void become_child(char *const *command, char *const *environment)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    for (; *environment; environment++)
        putenv(*environment);
    execvp(command[0], command);
    dprintf(STDERR_FILENO, "cannot start %s: %s\n", command[0], strerror(errno));
    _exit(STATUS_NOT_STARTED);
}

static _Noreturn void supervise(char *const *command, char *const *environment,
                                enum crowding crowding, int lifeline)
{
    /* Its own session keeps Ctrl-C from reaching the job, whose death would look like a crash. */
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    sigaddset(&handled, SIGTERM);
    sigaddset(&handled, SIGINT);
    sigaddset(&handled, SIGHUP);
    sigprocmask(SIG_BLOCK, &handled, NULL);
    struct supervisor supervisor = {.signals = signalfd(-1, &handled, SFD_CLOEXEC),
                                    .status = 128 + SIGKILL};
    clock_gettime(CLOCK_REALTIME_COARSE, &job_started); /* the clock of file times */
    if (crowding != ROOMY)
        shorten_time_slices();
    supervisor.child = fork();
    if (supervisor.child == 0)
        become_child(command, environment);
    if (supervisor.child < 0)
        _exit(STATUS_NOT_STARTED);
    if (crowding == CROWDED_WAKING)
        keep_scheduler_busy();

    for (bool stopping = false; !supervisor.child_ended && !stopping;) {
        struct pollfd events[] = {{supervisor.signals, POLLIN, 0}, {lifeline, POLLIN, 0}};
        poll(events, 2, -1);
        stopping = (events[0].revents && take_signal(&supervisor)) || events[1].revents;
    }
    if (!supervisor.child_ended)
        stop_child(&supervisor);
    /* Orphans come to a subreaper, so nothing is left once it has no children. */
    while (waitpid(-1, NULL, WNOHANG) >= 0 && kill_descendants(NULL) > 0)
        wait(NULL);
    _exit(supervisor.status);
}

/* A copy of another job's lifeline would keep that job alive. */
static void close_descriptors_of_runner(int kept)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors) {
        dprintf(STDERR_FILENO, "cannot read /proc/self/fd: %s\n", strerror(errno));
        _exit(STATUS_NOT_STARTED);
    }
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != kept && descriptor != dirfd(descriptors) &&
            fcntl(descriptor, F_GETFD) == FD_CLOEXEC)
            close(descriptor);
    }
    closedir(descriptors);
}

struct process process_start(char *const *command, char *const *environment, enum crowding crowding)
{
    int lifeline[2];
    int output[2];
    int errors[2];
    if (pipe2(lifeline, O_CLOEXEC) || pipe2(output, O_CLOEXEC) || pipe2(errors, O_CLOEXEC))
        die("cannot make a pipe: %s", strerror(errno));
    pid_t supervisor = fork();
    if (supervisor < 0)
        die("cannot start a process: %s", strerror(errno));
    if (supervisor == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(errors[1], STDERR_FILENO);
        close_descriptors_of_runner(lifeline[0]);
        supervise(command, environment, crowding, lifeline[0]);
    }
    close(lifeline[0]);
    close(output[1]);
    close(errors[1]);
    return (struct process){supervisor, lifeline[1], output[0], errors[0]};
}

void process_stop(struct process *process)
{
    if (process->lifeline >= 0)
        close(process->lifeline);
    process->lifeline = -1;
}

bool process_has_ended(const struct process *process)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->supervisor, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

int process_finish(struct process *process)
{
    int status = 0;
    process_stop(process);
    while (waitpid(process->supervisor, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->output);
    close(process->errors);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
