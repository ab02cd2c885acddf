#include "listing.h"

#include "harness/base/clock.h"
#include "harness/base/install.h"
#include "harness/base/words.h"
#include "job.h"

#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#define SECONDS_TO_LIST 120

/* The fields of a "case" frame. */
enum {
    ID,
    PROCEDURE,
    CLAUSE,
    MEMORY,
    VARIANT,
    READING_IF_FAILED,
    GROUP,
    RANKS,
    PROFILE,
    ABSENT,
    MOVES_DATA,
    OPTIONAL,
    TIME_FACTOR,
    SECONDS,
    COPIES,
    ABOUT_KIND_KEYS,
    PREREQUISITE,
    OUTLASTS_CRASHES,
    FIELD_COUNT,
};

static int compare_strings(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* One copy of each text, as most are shared by hundreds of cases. */
static const char *interned(const char *string)
{
    static void *known;
    void **found = tfind(string, &known, compare_strings);
    if (!found)
        found = tsearch(formatted("%s", string), &known, compare_strings);
    if (!found)
        die("out of memory");
    return *found;
}

static struct cell *cell_of(struct catalogue *catalogue, char *const *fields)
{
    /* A cell's cases come close together, so the search from the end is short. */
    for (size_t i = catalogue->cell_count; i-- > 0;) {
        struct cell *cell = catalogue->cells[i];
        if (strcmp(cell->procedure, fields[PROCEDURE]) == 0 &&
            strcmp(cell->memory, fields[MEMORY]) == 0 && strcmp(cell->clause, fields[CLAUSE]) == 0)
            return cell;
    }
    struct cell *cell = must_allocate(sizeof *cell);
    cell->index = catalogue->cell_count;
    cell->vendor = vendor_of(fields[MEMORY]);
    cell->procedure = interned(fields[PROCEDURE]);
    cell->clause = interned(fields[CLAUSE]);
    cell->memory = interned(fields[MEMORY]);
    catalogue->cells = grown(catalogue->cells, catalogue->cell_count, sizeof(void *));
    return catalogue->cells[catalogue->cell_count++] = cell;
}

static struct group *group_of(struct catalogue *catalogue, const char *name)
{
    for (size_t i = 0; i < catalogue->group_count; i++)
        if (strcmp(catalogue->groups[i]->name, name) == 0)
            return catalogue->groups[i];
    struct group *group = must_allocate(sizeof *group);
    *group = (struct group){
        .index = catalogue->group_count, .name = interned(name), .requests = {"", ""}};
    catalogue->groups = grown(catalogue->groups, catalogue->group_count, sizeof(void *));
    return catalogue->groups[catalogue->group_count++] = group;
}

static void add_setup(struct catalogue *catalogue, char *const *fields)
{
    struct group *group = group_of(catalogue, fields[0]);
    group->has_setup = true;
    group->requests[0] = interned(fields[1]);
    group->requests[1] = interned(fields[2]);
}

enum match { MATCHED_NOTHING, MATCHED_IN_LARGER_PROFILE, MATCHED };

/* An id selects its case whatever the profile. */
static bool is_selected(const struct options *options, const char *id, bool in_profile,
                        enum match *matches)
{
    bool selected = options->glob_count == 0 && in_profile;
    for (size_t i = 0; i < options->glob_count; i++) {
        if (fnmatch(options->globs[i], id, 0) != 0)
            continue;
        if (in_profile || strcmp(options->globs[i], id) == 0) {
            selected = true;
            matches[i] = MATCHED;
        } else if (matches[i] != MATCHED) {
            matches[i] = MATCHED_IN_LARGER_PROFILE;
        }
    }
    return selected;
}

static const char *lack_of(const struct cell *cell)
{
    char *text = formatted("the library has no %s",
                           *cell->procedure ? cell->procedure : "procedure that this case needs");
    const char *lack = interned(text);
    free(text);
    return lack;
}

static void add_case(struct catalogue *catalogue, const struct options *options,
                     const struct frame *frame, enum match *matches)
{
    struct cell *cell = cell_of(catalogue, frame->fields);
    struct group *group = group_of(catalogue, frame->fields[GROUP]);
    group->ranks = (int)frame_number(frame, RANKS);
    group->requests_its_kinds = cell->vendor && !frame_number(frame, ABOUT_KIND_KEYS);
    uint32_t position = group->size++;
    bool in_profile = frame_number(frame, PROFILE) <= options->profile;
    cell->in_profile += in_profile;
    const char *id = frame->fields[ID];
    bool on_wanted_memory =
        !options->memory || (strcmp(options->memory, "gpu") == 0) == (cell->vendor != NULL);
    if (!on_wanted_memory || !is_selected(options, id, in_profile, matches))
        return;
    catalogue->digest = catalogue->digest * 31 + hash_bytes(id, strlen(id));
    catalogue->entries = grown(catalogue->entries, catalogue->count, sizeof *catalogue->entries);
    catalogue->entries[catalogue->count++] = (struct case_entry){
        .id = formatted("%s", id),
        .variant = interned(frame->fields[VARIANT]),
        .reading_if_failed = interned(frame->fields[READING_IF_FAILED]),
        .prerequisite = interned(frame->fields[PREREQUISITE]),
        .outlasts_crashes = frame_number(frame, OUTLASTS_CRASHES),
        .cell = cell,
        .group = group,
        .position = position,
        .profile = (uint8_t)frame_number(frame, PROFILE),
        .time_factor = (uint8_t)frame_number(frame, TIME_FACTOR),
        .seconds = (uint8_t)frame_number(frame, SECONDS),
        .copies = frame_number(frame, COPIES),
        .why_absent = frame_number(frame, ABSENT) ? lack_of(cell) : NULL,
        .optional = frame_number(frame, OPTIONAL),
        .moves_data = frame_number(frame, MOVES_DATA),
        .about_kind_keys = frame_number(frame, ABOUT_KIND_KEYS),
    };
}

static void check_matches(const struct options *options, const enum match *matches)
{
    for (size_t i = 0; i < options->glob_count; i++) {
        if (matches[i] == MATCHED_IN_LARGER_PROFILE)
            die("'%s' matches no case of the %s profile; try --profile full", options->globs[i],
                profile_names[options->profile]);
        if (matches[i] == MATCHED_NOTHING)
            die("'%s' matches no case%s; ids look like api/MPI_Send/cuda:device/int,n=1,np=2, and "
                "'mpikinds list' prints them",
                options->globs[i], options->memory ? " on that --memory" : "");
    }
}

struct catalogue catalogue_load(const struct options *options)
{
    struct catalogue catalogue = {0};
    enum match *matches = must_allocate(options->glob_count * sizeof *matches);
    /* An MPI that is linked to the GPU's driver must load on a login node too. */
    struct words command = {0};
    words_take(&command, installed_path("bin/mpikinds-rank"));
    for (const struct vendor *vendor = vendors; vendor->name; vendor++) {
        words_add(&command, "fall-back-on");
        words_add(&command, vendor->name);
    }
    words_add(&command, "--");
    words_add(&command, "catalogue");
    struct job job = job_start(words_list(&command), (char *[]){NULL});
    double deadline = seconds_now() + SECONDS_TO_LIST;
    for (struct frame frame; job_next(&job, deadline, &frame) == JOB_FRAME;) {
        if (frame_is(&frame, "case", FIELD_COUNT))
            add_case(&catalogue, options, &frame, matches);
        else if (frame_is(&frame, "setup", 3))
            add_setup(&catalogue, frame.fields);
        else if (frame_is(&frame, "fact", 2))
            *(strcmp(frame.fields[0], "library") == 0 ? &catalogue.library
                                                      : &catalogue.mpi_version) =
                interned(frame.fields[1]);
    }
    int status = job_finish(&job);
    exit_if_stopped();
    if (status != 0 || !catalogue.library || !catalogue.mpi_version)
        die("the worker does not start. Is the MPI that it was built with still installed?\n%s",
            text_string(&job.printed));
    check_matches(options, matches);
    text_free(&job.printed);
    words_free(&command);
    free(matches);
    return catalogue;
}

void catalogue_keep_vendor(struct catalogue *catalogue, const struct vendor *vendor)
{
    size_t kept = 0;
    for (size_t i = 0; i < catalogue->count; i++) {
        if (is_available(catalogue->entries[i].cell, vendor))
            catalogue->entries[kept++] = catalogue->entries[i];
        else
            free(catalogue->entries[i].id);
    }
    if (kept == 0)
        die("the selected cases need GPU memory that this run does not have; see --gpu");
    catalogue->count = kept;
}

void catalogue_drop_kind_keys(struct catalogue *catalogue, const char *mpi_version)
{
    char *text = formatted("the library predates memory allocation kinds: it reports MPI %s and no "
                           "mpi_memory_alloc_kinds",
                           mpi_version);
    for (size_t i = 0; i < catalogue->count; i++)
        if (catalogue->entries[i].about_kind_keys)
            catalogue->entries[i].why_absent = interned(text);
    free(text);
}
