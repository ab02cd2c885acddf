/* Making windows: each flavour on one to four ranks, some of which may give no memory. */
#include "kinds/pattern.h"
#include "topic.h"

#include <string.h>

#define SLICE 132 /* bytes */
#define EACH_SIZE AXIS("np", "2", "1", "3", "4"), AXIS("empty", "none", "first", "odd", "all")

static bool is_empty(int rank)
{
    return chosen("empty", "all") || (chosen("empty", "first") && rank == 0) ||
           (chosen("empty", "odd") && rank % 2);
}

/* What one rank writes to another. */
static void fill_slice(char *slice, int from, int to, int round)
{
    pattern_fill(slice, SLICE,
                 pattern_key(running_trial()->seed, (uint64_t)round * 16 + from * 4 + to));
}

static void expect_attributes(const struct stage *stage)
{
    static const int flavors[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_DYNAMIC,
                                  MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_SHARED};
    int *flavor;
    MPI_Aint *size;
    int found[2];
    SAFE(MPI_Win_get_attr, stage->win, MPI_WIN_CREATE_FLAVOR, &flavor, &found[0]);
    SAFE(MPI_Win_get_attr, stage->win, MPI_WIN_SIZE, &size, &found[1]);
    bool may_exceed =
        stage->window.flavor == FLAVOR_ALLOCATE || stage->window.flavor == FLAVOR_SHARED;
    size_t given = stage->memory->size;
    MPI_Aint wanted = given && stage->window.flavor != FLAVOR_DYNAMIC
                          ? (MPI_Aint)buffer_footprint(given, BUFFER_GUARD)
                          : 0;
    expect(found[0] && *flavor == flavors[stage->window.flavor],
           "MPI_WIN_CREATE_FLAVOR is not that of %s", window_constructor(stage->window.flavor));
    expect(found[1] && (*size == wanted || (*size > wanted && may_exceed)),
           "MPI_WIN_SIZE is %ld, not %ld", found[1] ? (long)*size : -1, (long)wanted);
}

/* Each rank puts a slice into every window that has memory, and reads it back. */
static void all_to_all(const struct trial *trial)
{
    int rank = trial->rank;
    size_t size = (size_t)trial->ranks * SLICE;
    struct stage *stage = stage_window(is_empty(rank) ? 0 : size, EPOCH_FENCE);
    char out[WINDOW_MAX_RANKS][SLICE];
    char back[WINDOW_MAX_RANKS][SLICE];
    expect_attributes(stage);
    open_epoch(stage);
    for (int peer = 0; peer < trial->ranks; peer++) {
        fill_slice(out[peer], rank, peer, 0);
        if (!is_empty(rank))
            fill_slice(stage->memory->image + peer * SLICE, peer, rank, 0);
        if (!is_empty(peer))
            CHECK(MPI_Put, out[peer], SLICE, MPI_BYTE, peer, at(stage, peer, rank * SLICE), SLICE,
                  MPI_BYTE, stage->win);
    }
    SAFE(MPI_Win_fence, 0, stage->win);
    for (int peer = 0; peer < trial->ranks; peer++)
        if (!is_empty(peer))
            CHECK(MPI_Get, back[peer], SLICE, MPI_BYTE, peer, at(stage, peer, rank * SLICE), SLICE,
                  MPI_BYTE, stage->win);
    close_epoch(stage);
    expect_image(stage->memory, "the window");
    for (int peer = 0; peer < trial->ranks; peer++)
        if (!is_empty(peer) && memcmp(back[peer], out[peer], SLICE) != 0)
            trial_fail(OUTCOME_WRONG_DATA, "MPI_Get did not return what was put to rank %d", peer);
    if (chosen("empty", "all") || (trial->ranks == 1 && is_empty(0)))
        trial_moved_no_data();
}
STUDY("windows", "RMA-13", all_to_all, {EACH_FLAVOR, EACH_SIZE});

#define REGIONS 5

static void put_to_regions(const struct stage *stage, struct buffer *const *regions, int detached,
                           int round)
{
    const struct window *window = &stage->window;
    int rank = running_trial()->rank;
    MPI_Aint own[REGIONS];
    MPI_Aint starts[WINDOW_MAX_RANKS][REGIONS];
    char out[REGIONS][SLICE];
    for (int i = 0; i < REGIONS; i++)
        PMPI_Get_address(regions[i]->data, &own[i]);
    ranks_gather(own, sizeof own, starts);
    open_epoch(stage);
    for (int i = 0; i < REGIONS; i++) {
        if (i == detached)
            continue;
        fill_slice(out[i], rank, window->target, round * REGIONS + i);
        fill_slice(regions[i]->image, window->origin, rank, round * REGIONS + i);
        CHECK(MPI_Put, out[i], SLICE, MPI_BYTE, window->target, starts[window->target][i], SLICE,
              MPI_BYTE, stage->win);
    }
    close_epoch(stage);
    for (int i = 0; i < REGIONS; i++)
        expect_image(regions[i], "a region");
}

/* Regions come and go, and the others keep working. */
static void several_regions(const struct trial *trial)
{
    (void)trial;
    struct buffer *regions[REGIONS];
    for (int i = 0; i < REGIONS; i++)
        regions[i] = zeros("a region", SLICE);
    struct stage *stage = stage_window(0, EPOCH_FENCE);
    for (int i = 0; i < REGIONS; i++)
        SAFE(MPI_Win_attach, stage->win, regions[i]->data, SLICE);
    put_to_regions(stage, regions, -1, 0);
    SAFE(MPI_Win_detach, stage->win, regions[2]->data);
    put_to_regions(stage, regions, 2, 1);
    regions[2] = zeros("a region", SLICE);
    SAFE(MPI_Win_attach, stage->win, regions[2]->data, SLICE);
    put_to_regions(stage, regions, -1, 2);
    for (int i = 0; i < REGIONS; i++)
        SAFE(MPI_Win_detach, stage->win, regions[i]->data);
}
STUDY("windows", "RMA-13", several_regions,
      {AXIS("window", "dynamic"), AXIS("np", "2", "1", "3", "4")});

struct segment {
    char *base;
    MPI_Aint size;
    int unit;
};

static struct segment wanted_of(int rank)
{
    return (struct segment){NULL, is_empty(rank) ? 0 : 1024 * (rank + 1), 1 << rank};
}

static struct segment query(MPI_Win win, int rank)
{
    struct segment segment = {NULL, -1, -1};
    SAFE(MPI_Win_shared_query, win, rank, &segment.size, &segment.unit, &segment.base);
    return segment;
}

static void expect_segment(struct segment got, struct segment wanted, const char *whose)
{
    expect(got.size == wanted.size &&
               (!wanted.size || (got.unit == wanted.unit && got.base == wanted.base)),
           "MPI_Win_shared_query of %s gave %ld bytes in units of %d, at %+td from the expected "
           "base; expected %ld in units of %d",
           whose, (long)got.size, got.unit,
           (ptrdiff_t)((uintptr_t)got.base - (uintptr_t)wanted.base), (long)wanted.size,
           wanted.unit);
}

static bool is_unified(MPI_Win win)
{
    int *model;
    int found;
    SAFE(MPI_Win_get_attr, win, MPI_WIN_MODEL, &model, &found);
    return found && *model == MPI_WIN_UNIFIED;
}

static void shared_query(const struct trial *trial)
{
    skip_if(!ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    bool contiguous = chosen("layout", "contiguous");
    struct segment own = wanted_of(trial->rank);
    MPI_Info info;
    MPI_Win win;
    PMPI_Info_create(&info);
    PMPI_Info_set(info, "alloc_shared_noncontig", contiguous ? "false" : "true");
    NEED(MPI_Win_allocate_shared, own.size, own.unit, info, trial->comm, &own.base, &win);
    PMPI_Info_free(&info);
    PMPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    SAFE(MPI_Win_fence, 0, win);
    if (own.size)
        memset(own.base, 'a' + trial->rank, (size_t)own.size);
    SAFE(MPI_Win_fence, 0, win);

    bool may_load = is_unified(win);
    struct segment lowest = {0};
    char *end = NULL;
    for (int rank = 0; rank < trial->ranks; rank++) {
        struct segment got = query(win, rank);
        struct segment wanted = wanted_of(rank);
        wanted.base = rank == trial->rank ? own.base : contiguous && end ? end : got.base;
        if (!contiguous && wanted.size && got.size > wanted.size)
            wanted.size = got.size; /* a library may round such segments up, as to pages */
        expect_segment(got, wanted, kept(formatted("rank %d", rank)));
        if (!wanted.size || trial_has_failed())
            continue;
        if (may_load &&
            (got.base[0] != 'a' + rank || got.base[wanted_of(rank).size - 1] != 'a' + rank))
            trial_fail(OUTCOME_WRONG_DATA, "rank %d's segment lacks what it stored", rank);
        lowest = lowest.size ? lowest : got;
        end = got.base + got.size;
    }
    expect_segment(query(win, MPI_PROC_NULL), lowest, "MPI_PROC_NULL");
    SAFE(MPI_Win_free, &win);
}
STUDY("windows", "RMA-14", shared_query, {EACH_SIZE, AXIS("layout", "contiguous", "apart")},
      HOST_ALONE);
