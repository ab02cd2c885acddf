/* Each way to make a communicator, a window or a file. All of them keep the order of the ranks. */
#include "keys.h"
#include "transfer.h"

#include <inttypes.h>

#define CONSTRUCTOR(name)                                                                          \
    static void name(MPI_Comm parent, __attribute__((unused)) MPI_Info info, struct object *made)

static void free_group(void *group)
{
    PMPI_Group_free(group);
}

static MPI_Group group_of(MPI_Comm comm, int count, const int *ranks)
{
    MPI_Group all;
    MPI_Group *part = test_allocate(sizeof(MPI_Group));
    CHECK_OR_END(MPI_Comm_group, comm, &all);
    CHECK_OR_END(MPI_Group_incl, all, count, ranks, part);
    PMPI_Group_free(&all);
    test_defer(free_group, part);
    return *part;
}

static const int both[] = {0, 1};

CONSTRUCTOR(duplicate)
{
    CHECK_OR_END(MPI_Comm_dup, parent, &made->comm);
}

CONSTRUCTOR(duplicate_with_info)
{
    CHECK_OR_END(MPI_Comm_dup_with_info, parent, info, &made->comm);
}

CONSTRUCTOR(duplicate_later)
{
    MPI_Request request;
    CHECK_OR_END(MPI_Comm_idup, parent, &made->comm, &request);
    CHECK_OR_END(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

CONSTRUCTOR(duplicate_later_with_info)
{
    MPI_Request request = MPI_REQUEST_NULL;
    CHECK_OR_END(MPI_Comm_idup_with_info, parent, info, &made->comm, &request);
    CHECK_OR_END(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

CONSTRUCTOR(create)
{
    CHECK_OR_END(MPI_Comm_create, parent, group_of(parent, 2, both), &made->comm);
}

CONSTRUCTOR(create_group)
{
    CHECK_OR_END(MPI_Comm_create_group, parent, group_of(parent, 2, both), 0, &made->comm);
}

CONSTRUCTOR(from_group)
{
    CHECK_OR_END(MPI_Comm_create_from_group, group_of(parent, 2, both), fresh_tag(), info,
                 MPI_ERRORS_RETURN, &made->comm);
}

CONSTRUCTOR(split)
{
    CHECK_OR_END(MPI_Comm_split, parent, 0, current.rank, &made->comm);
}

CONSTRUCTOR(split_type)
{
    CHECK_OR_END(MPI_Comm_split_type, parent, MPI_COMM_TYPE_SHARED, current.rank, info,
                 &made->comm);
}

CONSTRUCTOR(cartesian)
{
    CHECK_OR_END(MPI_Cart_create, parent, 2, (int[]){2, 1}, (int[]){0, 0}, 0, &made->comm);
}

CONSTRUCTOR(cartesian_row)
{
    MPI_Comm grid = make_from(constructor_named("MPI_Cart_create"), parent, MPI_INFO_NULL)->comm;
    CHECK_OR_END(MPI_Cart_sub, grid, (int[]){1, 0}, &made->comm);
}

CONSTRUCTOR(graph)
{
    CHECK_OR_END(MPI_Graph_create, parent, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &made->comm);
}

CONSTRUCTOR(distributed_graph)
{
    int rank = current.rank;
    int peer = 1 - rank;
    int one = 1;
    CHECK_OR_END(MPI_Dist_graph_create, parent, 1, &rank, &one, &peer, &one, info, 0, &made->comm);
}

CONSTRUCTOR(adjacent_graph)
{
    int peer = 1 - current.rank;
    int weight = 1;
    CHECK_OR_END(MPI_Dist_graph_create_adjacent, parent, 1, &peer, &weight, 1, &peer, &weight, info,
                 0, &made->comm);
}

CONSTRUCTOR(bridge)
{
    MPI_Comm alone;
    CHECK_OR_END(MPI_Comm_split, parent, current.rank, 0, &alone);
    CHECK_OR_END(MPI_Intercomm_create, alone, 0, parent, 1 - current.rank, 0, &made->comm);
    CHECK_OR_END(MPI_Comm_free, &alone);
}

CONSTRUCTOR(bridge_from_groups)
{
    MPI_Group local = group_of(parent, 1, &both[current.rank]);
    MPI_Group remote = group_of(parent, 1, &both[1 - current.rank]);
    CHECK_OR_END(MPI_Intercomm_create_from_groups, local, 0, remote, 0, fresh_tag(), info,
                 MPI_ERRORS_RETURN, &made->comm);
}

CONSTRUCTOR(merge)
{
    MPI_Comm inter =
        make_from(constructor_named("MPI_Intercomm_create"), parent, MPI_INFO_NULL)->comm;
    CHECK_OR_END(MPI_Intercomm_merge, inter, current.rank, &made->comm);
}

CONSTRUCTOR(window)
{
    made->memory = test_allocate(TRANSFER_FOOTPRINT);
    CHECK_OR_END(MPI_Win_create, made->memory, TRANSFER_FOOTPRINT, 1, info, parent, &made->window);
}

CONSTRUCTOR(dynamic_window)
{
    made->memory = test_allocate(TRANSFER_FOOTPRINT);
    made->is_dynamic = true;
    CHECK_OR_END(MPI_Win_create_dynamic, info, parent, &made->window);
    CHECK_OR_END(MPI_Win_attach, made->window, made->memory, TRANSFER_FOOTPRINT);
}

CONSTRUCTOR(allocated_window)
{
    CHECK_OR_END(MPI_Win_allocate, TRANSFER_FOOTPRINT, 1, info, parent, &made->memory,
                 &made->window);
}

CONSTRUCTOR(shared_window)
{
    skip_if(!ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    CHECK_OR_END(MPI_Win_allocate_shared, TRANSFER_FOOTPRINT, 1, info, parent, &made->memory,
                 &made->window);
}

CONSTRUCTOR(file)
{
    enter_io_folder();
    char *path = auto_free(formatted("%016" PRIx64 "-%s", current.seed, fresh_tag()));
    CHECK_OR_END(MPI_File_open, parent, path, MPI_MODE_CREATE | MPI_MODE_RDWR, info, &made->file);
}

const struct constructor constructors[] = {
    {"MPI_Comm_dup", COMMUNICATOR, duplicate},
    {"MPI_Comm_dup_with_info", COMMUNICATOR | TAKES_INFO | TYPICAL, duplicate_with_info},
    {"MPI_Comm_idup", COMMUNICATOR, duplicate_later},
    {"MPI_Comm_idup_with_info", COMMUNICATOR | TAKES_INFO, duplicate_later_with_info},
    {"MPI_Comm_create", COMMUNICATOR, create},
    {"MPI_Comm_create_group", COMMUNICATOR, create_group},
    {"MPI_Comm_create_from_group", COMMUNICATOR | TAKES_INFO, from_group},
    {"MPI_Comm_split", COMMUNICATOR, split},
    {"MPI_Comm_split_type", COMMUNICATOR | TAKES_INFO, split_type},
    {"MPI_Cart_create", COMMUNICATOR, cartesian},
    {"MPI_Cart_sub", COMMUNICATOR, cartesian_row},
    {"MPI_Graph_create", COMMUNICATOR, graph},
    {"MPI_Dist_graph_create", COMMUNICATOR | TAKES_INFO, distributed_graph},
    {"MPI_Dist_graph_create_adjacent", COMMUNICATOR | TAKES_INFO, adjacent_graph},
    {"MPI_Intercomm_create", COMMUNICATOR, bridge},
    {"MPI_Intercomm_create_from_groups", COMMUNICATOR | TAKES_INFO, bridge_from_groups},
    {"MPI_Intercomm_merge", COMMUNICATOR, merge},
    {"MPI_Win_create", WINDOW | TAKES_INFO | TAKES_MEMORY | TYPICAL, window},
    {"MPI_Win_create_dynamic", WINDOW | TAKES_INFO | TAKES_MEMORY, dynamic_window},
    {"MPI_Win_allocate", WINDOW | TAKES_INFO | ALLOCATES, allocated_window},
    {"MPI_Win_allocate_shared", WINDOW | TAKES_INFO | ALLOCATES, shared_window},
    {"MPI_File_open", FILE_HANDLE | TAKES_INFO | TYPICAL, file},
    {0},
};
