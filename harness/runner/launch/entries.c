#include "entries.h"

#include "harness/base/text.h"
#include "harness/protocol/plan.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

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
    STAGE,
    TIER,
    LEADS,
    BASE,
    FEATURES,
    ALONE,
    TEST,
    FIELD_COUNT,
};

int compare_strings(const void *a, const void *b)
{
    return strcmp(a, b);
}

const char *interned(const char *string)
{
    static void *trees[1 << 14];
    void **known = &trees[hash_bytes(string, strlen(string)) % LENGTH(trees)];
    void **found = tfind(string, known, compare_strings);
    if (!found)
        found = tsearch(formatted("%s", string), known, compare_strings);
    if (!found)
        die("out of memory");
    return *found;
}

static struct cell *cell_of(struct catalogue *catalogue, const char *procedure, const char *clause,
                            const char *memory)
{
    /* A cell's cases come close together, so the search from the end is short. */
    for (size_t i = catalogue->cell_count; i-- > 0;) {
        struct cell *cell = catalogue->cells[i];
        if (strcmp(cell->procedure, procedure) == 0 && strcmp(cell->memory, memory) == 0 &&
            strcmp(cell->clause, clause) == 0)
            return cell;
    }
    struct cell *cell = must_allocate(sizeof *cell);
    *cell = (struct cell){catalogue->cell_count, interned(procedure), interned(clause),
                          interned(memory), vendor_of(memory)};
    catalogue->cells = grown(catalogue->cells, catalogue->cell_count, sizeof(void *));
    return catalogue->cells[catalogue->cell_count++] = cell;
}

static struct group *group_of(struct catalogue *catalogue, const char *name)
{
    /* Most cases are in the group of the case before. */
    for (size_t step = 0; step < catalogue->group_count; step++) {
        size_t i = (catalogue->latest_group + step) % catalogue->group_count;
        if (strcmp(catalogue->groups[i]->name, name) == 0)
            return catalogue->groups[catalogue->latest_group = i];
    }
    struct group *group = must_allocate(sizeof *group);
    *group = (struct group){
        .index = catalogue->group_count, .name = interned(name), .requests = {"", ""}};
    catalogue->groups = grown(catalogue->groups, catalogue->group_count, sizeof(void *));
    return catalogue->groups[catalogue->group_count++] = group;
}

static const char *lack_of(const struct cell *cell)
{
    char *text = formatted("the library has no %s",
                           *cell->procedure ? cell->procedure : "procedure that this case needs");
    const char *lack = interned(text);
    free(text);
    return lack;
}

bool is_case_frame(const struct frame *frame)
{
    return frame_is(frame, "case", FIELD_COUNT);
}

static void count_cases(struct cell *cell, const struct case_entry *like, unsigned count,
                        enum profile profile)
{
    cell->size += count;
    cell->in_profile += like->profile <= profile ? count : 0;
    cell->everyday += like->profile <= profile && like->tier == TIER_EVERYDAY ? count : 0;
    cell->corners += is_corner(like) ? count : 0;
}

struct case_entry entry_of_frame(struct catalogue *catalogue, const struct frame *frame,
                                 enum profile profile)
{
    struct cell *cell =
        cell_of(catalogue, frame->fields[PROCEDURE], frame->fields[CLAUSE], frame->fields[MEMORY]);
    struct group *group = group_of(catalogue, frame->fields[GROUP]);
    uint32_t first_of_test = (uint32_t)frame_number(frame, TEST) * POSITIONS_PER_TEST;
    if (group->next_position < first_of_test)
        group->next_position = first_of_test;
    struct case_entry entry = {
        .id = frame->fields[ID],
        .outlasts_crashes = frame_number(frame, OUTLASTS_CRASHES),
        .cell = cell,
        .group = group,
        .position = group->next_position++,
        .place_in_cell = cell->size + 1,
        .base = (uint32_t)frame_number(frame, BASE),
        .profile = (uint8_t)frame_number(frame, PROFILE),
        .tier = (uint8_t)frame_number(frame, TIER),
        .stage = (uint8_t)frame_number(frame, STAGE),
        .leads = frame_number(frame, LEADS),
        .time_factor = (uint8_t)frame_number(frame, TIME_FACTOR),
        .seconds = (uint8_t)frame_number(frame, SECONDS),
        .copies = frame_number(frame, COPIES),
        .optional = frame_number(frame, OPTIONAL),
        .moves_data = frame_number(frame, MOVES_DATA),
        .about_kind_keys = frame_number(frame, ABOUT_KIND_KEYS),
    };
    group->ranks = (int)frame_number(frame, RANKS);
    group->runs_alone = frame_number(frame, ALONE);
    group->requests_its_kinds = cell->vendor && !entry.about_kind_keys;
    group->is_unlisted = entry.profile == PROFILE_NONE;
    count_cases(cell, &entry, 1, profile);
    return entry;
}

void catalogue_add(struct catalogue *catalogue, struct case_entry entry, const struct frame *frame)
{
    entry.id = formatted("%s", entry.id);
    entry.variant = interned(frame->fields[VARIANT]);
    entry.features = interned(frame->fields[FEATURES]);
    entry.reading_if_failed = interned(frame->fields[READING_IF_FAILED]);
    entry.prerequisite = interned(frame->fields[PREREQUISITE]);
    entry.why_absent = frame_number(frame, ABSENT) ? lack_of(entry.cell) : NULL;
    catalogue->digest = catalogue->digest * 31 + hash_bytes(entry.id, strlen(entry.id));
    catalogue->entries = grown(catalogue->entries, catalogue->count, sizeof entry);
    catalogue->entries[catalogue->count++] = entry;
}

void catalogue_note(struct catalogue *catalogue, const struct frame *frame, enum profile profile)
{
    if (frame_is(frame, "cases", 6)) {
        struct case_entry like = {.profile = (uint8_t)frame_number(frame, 3),
                                  .tier = (uint8_t)frame_number(frame, 4)};
        count_cases(cell_of(catalogue, frame->fields[0], frame->fields[1], frame->fields[2]), &like,
                    (unsigned)frame_number(frame, 5), profile);
    } else if (frame_is(frame, "setup", 3)) {
        struct group *group = group_of(catalogue, frame->fields[0]);
        group->has_setup = true;
        group->requests[0] = interned(frame->fields[1]);
        group->requests[1] = interned(frame->fields[2]);
    } else if (frame_is(frame, "fact", 2)) {
        *(strcmp(frame->fields[0], "library") == 0 ? &catalogue->library
                                                   : &catalogue->mpi_version) =
            interned(frame->fields[1]);
    }
}
