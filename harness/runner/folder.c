#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST "run.json"
#define RECORDS "results.jsonl"
#define MAX_MANIFEST_BYTES (16 << 20)
#define MAX_LOG_BYTES (256 << 10)

static void make_folder(const char *path)
{
    char *partial = formatted("%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            die("cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
}

static void write_all(int descriptor, const char *bytes, size_t size, const char *folder,
                      const char *name)
{
    while (size > 0) {
        ssize_t written = descriptor < 0 ? -1 : write(descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            die("cannot write %s/%s: %s", folder, name, strerror(errno));
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
}

/* Makes the folder, and proves that it takes data. */
static void prepare_folder(const char *path)
{
    make_folder(path);
    char *probe = formatted("%s/.mpikinds-XXXXXX", path);
    int descriptor = mkstemp(probe);
    bool works = descriptor >= 0 && write(descriptor, "\n", 1) == 1;
    int error = errno;
    if (descriptor >= 0) {
        unlink(probe);
        close(descriptor);
    }
    free(probe);
    if (!works)
        die("cannot write in %s: %s", path, strerror(error));
}

static off_t size_of(const char *folder, const char *name)
{
    char *path = formatted("%s/%s", folder, name);
    struct stat status;
    off_t size = stat(path, &status) == 0 ? status.st_size : -1;
    free(path);
    return size;
}

void folder_check(const struct options *options)
{
    const char *folder = options->output;
    bool has_manifest = size_of(folder, MANIFEST) >= 0;
    bool has_records = size_of(folder, RECORDS) > 0;
    if (!options->resume && (has_manifest || has_records))
        die("%s already holds results; name another folder, or carry on with --resume", folder);
    if (has_records && !has_manifest)
        die("cannot resume: %s has " RECORDS " but no " MANIFEST, folder);
    prepare_folder(folder);
}

static char *io_folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_io_folder(void)
{
    nftw(io_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *folder_for_io(const char *parent)
{
    prepare_folder(parent);
    char *absolute = realpath(parent, NULL);
    io_folder = absolute ? formatted("%s/mpikinds-io-XXXXXX", absolute) : NULL;
    if (!io_folder || !mkdtemp(io_folder))
        die("cannot make a folder in %s: %s", parent, strerror(errno));
    free(absolute);
    atexit(remove_io_folder);
    return io_folder;
}

static void resume(struct run *run, const char *records_path)
{
    char *path = formatted("%s/" MANIFEST, run->options.output);
    FILE *file = fopen(path, "re");
    if (!file)
        die("cannot read %s: %s", path, strerror(errno));
    char *manifest = must_allocate(MAX_MANIFEST_BYTES + 1);
    manifest[fread(manifest, 1, MAX_MANIFEST_BYTES, file)] = '\0';
    fclose(file);
    manifest_resume(run, manifest, path);
    free(manifest);
    free(path);
    if (ftruncate(run->records, (off_t)records_resume(run, records_path)) != 0)
        die("cannot write %s: %s", records_path, strerror(errno));
}

void folder_open(struct run *run)
{
    const char *folder = run->options.output;
    char *path = formatted("%s/" RECORDS, folder);
    run->records = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (run->records < 0)
        die("cannot write %s: %s", path, strerror(errno));
    /* Locked through another file, as closing any descriptor of a file drops a POSIX lock. */
    char *lock_path = formatted("%s/.lock", folder);
    int lock = open(lock_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0 && lockf(lock, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        die("another mpikinds is writing to %s", folder);
    free(lock_path);

    folder_check(&run->options); /* again, now that nobody else can start here */
    if (size_of(folder, MANIFEST) >= 0)
        resume(run, path);
    free(path);
    folder_save_manifest(run, false);
}

void folder_save_manifest(const struct run *run, bool complete)
{
    const char *folder = run->options.output;
    char *json = manifest_json(run, complete);
    char *draft = formatted("%s/." MANIFEST ".new", folder);
    char *path = formatted("%s/" MANIFEST, folder);
    if (complete && fsync(run->records) != 0 && errno != EINVAL)
        die("cannot write %s/" RECORDS ": %s", folder, strerror(errno));
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    write_all(descriptor, json, strlen(json), folder, MANIFEST);
    if (close(descriptor) != 0 || rename(draft, path) != 0)
        die("cannot write %s: %s", path, strerror(errno));
    free(path);
    free(draft);
    free(json);
}

void folder_append_record(const struct run *run, const struct text *line)
{
    write_all(run->records, line->chars, line->length, run->options.output, RECORDS);
}

char *folder_keep_log(const struct run *run, const struct case_entry *entry,
                      const struct text *printed)
{
    const char *folder = run->options.output;
    const struct cell *cell = entry->cell;
    /* Without a colon, which artifact stores and Windows refuse. */
    char *memory = replaced(cell->memory, ":", "-");
    char *name = formatted("logs/%s.%s.log", subject_of(cell), memory);
    free(memory);
    if (size_of(folder, name) > MAX_LOG_BYTES)
        return name;

    char *path = formatted("%s/logs", folder);
    make_folder(path);
    free(path);
    path = formatted("%s/%s", folder, name);
    char *log = formatted("=== %s\n%s\n", entry->id, text_string(printed));
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    write_all(descriptor, log, strlen(log), folder, name);
    close(descriptor);
    free(log);
    free(path);
    return name;
}
