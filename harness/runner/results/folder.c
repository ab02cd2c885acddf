#include "folder.h"

#include "files.h"
#include "journal.h"
#include "manifest.h"
#include "privacy.h"
#include "records.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IO_PREFIX "mpikinds-io-"
#define IO_NOTE ".io-folder" /* has the path of the folder for file cases, while there is one */
#define MAX_MANIFEST_BYTES (16 << 20)
#define MAX_LOG_BYTES (256 << 10)

static const char *folder; /* NULL until it is this run's */
static bool resuming, committed;
static struct output records, journal;
static char *io_folder;
static struct text line;

void folder_check(const struct options *options)
{
    const char *path = options->output;
    bool has_manifest = file_size(path, MANIFEST) >= 0;
    bool has_records = file_size(path, RECORDS) > 0;
    if (!options->resume && (has_manifest || has_records))
        die("%s already holds results; name another folder, or carry on with --resume", path);
    if (has_records && !has_manifest)
        die("cannot resume: %s has " RECORDS " but no " MANIFEST, path);
    if (has_manifest && file_size(path, JOURNAL) < 0)
        die("cannot resume: %s has no " JOURNAL ", so an earlier mpikinds made it or it was "
            "packed. mpikinds-report still reads it; name another folder for this run",
            path);
    prepare_folder(path);
    if (options->io_dir)
        prepare_folder(options->io_dir);
}

static void drop_uncommitted_records(void)
{
    if (!committed)
        unlink(records.path);
}

void folder_open(struct run *run)
{
    folder = run->options.output;
    /* A file of its own, as closing any descriptor of a file drops a POSIX lock. */
    static struct output lock;
    lock = output_open(folder, ".lock", O_APPEND);
    if (lockf(lock.descriptor, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        die("another mpikinds is writing to %s", folder);
    folder_check(&run->options); /* again, now that nobody else can start here */

    resuming = file_size(folder, MANIFEST) >= 0;
    if (resuming) {
        char *manifest = read_start_of(folder, MANIFEST, MAX_MANIFEST_BYTES);
        manifest_resume(run, manifest);
        free(manifest);
    }
    records = output_open(folder, "." RECORDS ".new", O_TRUNC);
    atexit(drop_uncommitted_records);
}

void folder_replay(const struct run *run, const struct replay *replay)
{
    char *header = journal_header(settings_digest(&run->launcher.template));
    journal = output_open(folder, JOURNAL, resuming ? O_APPEND : O_TRUNC);
    if (!resuming)
        output_write(&journal, header);
    else if (ftruncate(journal.descriptor,
                       journal_replay(journal.path, header, &run->catalogue, replay)) != 0)
        die("cannot write %s: %s", journal.path, strerror(errno));
    free(header);
}

void folder_commit(const struct run *run)
{
    /* A new folder with records but no manifest could be neither resumed nor used again. */
    if (!resuming)
        folder_save_manifest(run);
    output_rename(&records, folder, RECORDS);
    committed = true;
}

void folder_add_attempt(const struct attempt *attempt)
{
    text_truncate(&line, 0);
    journal_line(&line, attempt);
    output_write(&journal, line.chars);
}

void folder_add_record(const struct result *result, bool required)
{
    text_truncate(&line, 0);
    record_line(&line, result, required);
    output_write(&records, line.chars);
}

void folder_save_manifest(const struct run *run)
{
    bool complete = committed && is_complete(run);
    if (complete) {
        output_sync(&journal);
        output_sync(&records);
    }
    char *json = manifest_json(run, complete);
    struct output manifest = output_open(folder, "." MANIFEST ".new", O_TRUNC);
    output_write(&manifest, json);
    output_rename(&manifest, folder, MANIFEST);
    output_close(&manifest);
    free(json);
}

char *folder_keep_log(const struct step *step, const struct text *printed)
{
    const struct cell *cell = step->entry->cell;
    /* Without a colon, which artifact stores and Windows refuse. */
    char *memory = replaced(cell->memory, ":", "-");
    char *name = formatted("logs/%s.%s.log", subject_of(cell), memory);
    free(memory);
    if (file_size(folder, name) > MAX_LOG_BYTES)
        return name;

    char *logs = formatted("%s/logs", folder);
    make_folder(logs);
    free(logs);
    char *text =
        formatted("=== %s%s\n%s\n", step->entry->id,
                  step->mode == STEP_CONTROL ? " (host control)" : "", text_string(printed));
    struct output log = output_open(folder, name, O_APPEND);
    output_write(&log, text);
    output_close(&log);
    free(text);
    return name;
}

static void remove_io_folder(void)
{
    remove_tree(io_folder);
    if (folder) {
        char *note = formatted("%s/" IO_NOTE, folder);
        unlink(note);
        free(note);
    }
}

/* A runner that was killed could not remove its own. */
static void remove_earlier_io_folder(void)
{
    if (file_size(folder, IO_NOTE) <= 0)
        return;
    char *path = read_start_of(folder, IO_NOTE, PATH_MAX);
    if (strncmp(basename(path), IO_PREFIX, strlen(IO_PREFIX)) == 0)
        remove_tree(path);
    free(path);
}

const char *folder_for_io(const char *parent)
{
    prepare_folder(parent);
    char *absolute = realpath(parent, NULL);
    io_folder = absolute ? formatted("%s/" IO_PREFIX "XXXXXX", absolute) : NULL;
    if (!io_folder || !mkdtemp(io_folder))
        die("cannot make a folder in %s: %s", parent, strerror(errno));
    free(absolute);
    atexit(remove_io_folder);
    if (folder) {
        remove_earlier_io_folder();
        struct output note = output_open(folder, IO_NOTE, O_TRUNC);
        output_write(&note, io_folder);
        output_close(&note);
    }
    return io_folder;
}
