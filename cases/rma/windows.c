/* Making windows: each flavour on one to four ranks, some of which may give no memory. */
#include "fixture.h"
#include "kinds/pattern.h"

#include <string.h>

#define SLICE 132 /* bytes */
#define EACH_SIZE RANKS("2", "1", "3", "4"), AXIS("empty", "none", "first", "odd", "all")

static bool is_empty(int rank)
{
    return chosen("empty", "all") || (chosen("empty", "first") && rank == 0) ||
           (chosen("empty", "odd") && rank % 2);
}

/* What one rank writes to another. */
static void fill_slice(char *slice, int from, int to, int round)
{
    pattern_fill(slice, SLICE, pattern_key(current.seed, (uint64_t)round * 16 + from * 4 + to));
}

static void check_attributes(const struct window_fixture *fixture)
{
    static const int flavors[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_DYNAMIC,
                                  MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_SHARED};
    int *flavor;
    MPI_Aint *size;
    int found[2];
    CHECK_OR_END(MPI_Win_get_attr, fixture->win, MPI_WIN_CREATE_FLAVOR, &flavor, &found[0]);
    CHECK_OR_END(MPI_Win_get_attr, fixture->win, MPI_WIN_SIZE, &size, &found[1]);
    bool may_exceed =
        fixture->window.flavor == FLAVOR_ALLOCATE || fixture->window.flavor == FLAVOR_SHARED;
    size_t given = fixture->memory->size;
    MPI_Aint wanted = given && fixture->window.flavor != FLAVOR_DYNAMIC
                          ? (MPI_Aint)buffer_footprint(given, BUFFER_GUARD)
                          : 0;
    violated_unless(found[0] && *flavor == flavors[fixture->window.flavor],
                    "MPI_WIN_CREATE_FLAVOR is not that of %s",
                    window_constructor(fixture->window.flavor));
    violated_unless(found[1] && (*size == wanted || (*size > wanted && may_exceed)),
                    "MPI_WIN_SIZE is %ld, not %ld", found[1] ? (long)*size : -1, (long)wanted);
}

/* Each rank puts a slice into every window that has memory, and reads it back. */
static void all_to_all(void)
{
    int rank = current.rank;
    size_t size = (size_t)current.ranks * SLICE;
    struct window_fixture *fixture = create_window(is_empty(rank) ? 0 : size, EPOCH_FENCE);
    char out[WINDOW_MAX_RANKS][SLICE];
    char back[WINDOW_MAX_RANKS][SLICE];
    check_attributes(fixture);
    open_epoch(fixture);
    for (int peer = 0; peer < current.ranks; peer++) {
        fill_slice(out[peer], rank, peer, 0);
        if (!is_empty(rank))
            fill_slice(fixture->memory->image + peer * SLICE, peer, rank, 0);
        if (!is_empty(peer))
            CHECK(MPI_Put, out[peer], SLICE, MPI_BYTE, peer, at(fixture, peer, rank * SLICE), SLICE,
                  MPI_BYTE, fixture->win);
    }
    CHECK_OR_END(MPI_Win_fence, 0, fixture->win);
    for (int peer = 0; peer < current.ranks; peer++)
        if (!is_empty(peer))
            CHECK(MPI_Get, back[peer], SLICE, MPI_BYTE, peer, at(fixture, peer, rank * SLICE),
                  SLICE, MPI_BYTE, fixture->win);
    close_epoch(fixture);
    check_image(fixture->memory, "the window");
    for (int peer = 0; peer < current.ranks; peer++)
        if (!is_empty(peer) && memcmp(back[peer], out[peer], SLICE) != 0)
            test_fail(OUTCOME_WRONG_DATA, "MPI_Get did not return what was put to rank %d", peer);
    if (chosen("empty", "all") || (current.ranks == 1 && is_empty(0)))
        test_moved_no_data();
}
TEST("rma/windows", "RMA-13", all_to_all, {HOST_AND_DEVICE, EACH_FLAVOR, EACH_SIZE});

#define REGIONS 5

static void put_to_regions(const struct window_fixture *fixture, struct buffer *const *regions,
                           int detached, int round)
{
    const struct window *window = &fixture->window;
    int rank = current.rank;
    MPI_Aint own[REGIONS];
    MPI_Aint starts[WINDOW_MAX_RANKS][REGIONS];
    char out[REGIONS][SLICE];
    for (int i = 0; i < REGIONS; i++)
        PMPI_Get_address(regions[i]->data, &own[i]);
    ranks_gather(own, sizeof own, starts);
    open_epoch(fixture);
    for (int i = 0; i < REGIONS; i++) {
        if (i == detached)
            continue;
        fill_slice(out[i], rank, window->target, round * REGIONS + i);
        fill_slice(regions[i]->image, window->origin, rank, round * REGIONS + i);
        CHECK(MPI_Put, out[i], SLICE, MPI_BYTE, window->target, starts[window->target][i], SLICE,
              MPI_BYTE, fixture->win);
    }
    close_epoch(fixture);
    for (int i = 0; i < REGIONS; i++)
        check_image(regions[i], "a region");
}

/* Regions come and go, and the others keep working. */
static void several_regions(void)
{
    struct buffer *regions[REGIONS];
    for (int i = 0; i < REGIONS; i++)
        regions[i] = zeros("a region", SLICE);
    struct window_fixture *fixture = create_window(0, EPOCH_FENCE);
    for (int i = 0; i < REGIONS; i++)
        CHECK_OR_END(MPI_Win_attach, fixture->win, regions[i]->data, SLICE);
    put_to_regions(fixture, regions, -1, 0);
    CHECK_OR_END(MPI_Win_detach, fixture->win, regions[2]->data);
    put_to_regions(fixture, regions, 2, 1);
    regions[2] = zeros("a region", SLICE);
    CHECK_OR_END(MPI_Win_attach, fixture->win, regions[2]->data, SLICE);
    put_to_regions(fixture, regions, -1, 2);
    for (int i = 0; i < REGIONS; i++)
        CHECK_OR_END(MPI_Win_detach, fixture->win, regions[i]->data);
}
TEST("rma/windows", "RMA-13", several_regions,
     {HOST_AND_DEVICE, FLAVORS(EPOCH_FENCE, "dynamic"), RANKS("2", "1", "3", "4")});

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
    CHECK_OR_END(MPI_Win_shared_query, win, rank, &segment.size, &segment.unit, &segment.base);
    return segment;
}

static void check_segment(struct segment got, struct segment wanted, const char *whose)
{
    violated_unless(
        got.size == wanted.size &&
            (!wanted.size || (got.unit == wanted.unit && got.base == wanted.base)),
        "MPI_Win_shared_query of %s gave %ld bytes in units of %d, at %+td from the expected "
        "base; expected %ld in units of %d",
        whose, (long)got.size, got.unit, (ptrdiff_t)((uintptr_t)got.base - (uintptr_t)wanted.base),
        (long)wanted.size, wanted.unit);
}

static bool is_unified(MPI_Win win)
{
    int *model;
    int found;
    CHECK_OR_END(MPI_Win_get_attr, win, MPI_WIN_MODEL, &model, &found);
    return found && *model == MPI_WIN_UNIFIED;
}

static void shared_query(void)
{
    skip_if(!ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    bool contiguous = chosen("layout", "contiguous");
    struct segment own = wanted_of(current.rank);
    MPI_Info info;
    MPI_Win win;
    PMPI_Info_create(&info);
    PMPI_Info_set(info, "alloc_shared_noncontig", contiguous ? "false" : "true");
    CHECK_PREREQUISITE(MPI_Win_allocate_shared, own.size, own.unit, info, current.comm, &own.base,
                       &win);
    PMPI_Info_free(&info);
    PMPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    CHECK_OR_END(MPI_Win_fence, 0, win);
    if (own.size)
        memset(own.base, 'a' + current.rank, (size_t)own.size);
    CHECK_OR_END(MPI_Win_fence, 0, win);

    bool may_load = is_unified(win);
    struct segment lowest = {0};
    char *end = NULL;
    for (int rank = 0; rank < current.ranks; rank++) {
        struct segment got = query(win, rank);
        struct segment wanted = wanted_of(rank);
        wanted.base = rank == current.rank ? own.base : contiguous && end ? end : got.base;
        if (!contiguous && wanted.size && got.size > wanted.size)
            wanted.size = got.size; /* a library may round such segments up, as to pages */
        check_segment(got, wanted, auto_free(formatted("rank %d", rank)));
        if (!wanted.size || test_has_failed())
            continue;
        if (may_load &&
            (got.base[0] != 'a' + rank || got.base[wanted_of(rank).size - 1] != 'a' + rank))
            test_fail(OUTCOME_WRONG_DATA, "rank %d's segment lacks what it stored", rank);
        lowest = lowest.size ? lowest : got;
        end = got.base + got.size;
    }
    check_segment(query(win, MPI_PROC_NULL), lowest, "MPI_PROC_NULL");
    CHECK_OR_END(MPI_Win_free, &win);
}
TEST("rma/windows", "RMA-14", shared_query,
     {HOST_ALONE, EACH_SIZE, AXIS("layout", "contiguous", "apart")});
