/* Each way to make a communicator, a window or a file. All of them keep the order of the ranks. */
#include "suite.h"
#include "transfer.h"

#include <inttypes.h>

#define CONSTRUCTOR(name)                                                                          \
    static void name(MPI_Comm parent, __attribute__((unused)) MPI_Info info, struct object *made)

static int own_rank(void)
{
    return running_trial()->rank;
}

static void free_group(void *group)
{
    PMPI_Group_free(group);
}

static MPI_Group group_of(MPI_Comm comm, int count, const int *ranks)
{
    MPI_Group all;
    MPI_Group *part = kept(must_allocate(sizeof(MPI_Group)));
    SAFE(MPI_Comm_group, comm, &all);
    SAFE(MPI_Group_incl, all, count, ranks, part);
    PMPI_Group_free(&all);
    at_end(free_group, part);
    return *part;
}

static const int both[] = {0, 1};

CONSTRUCTOR(duplicate)
{
    SAFE(MPI_Comm_dup, parent, &made->comm);
}

CONSTRUCTOR(duplicate_with_info)
{
    SAFE(MPI_Comm_dup_with_info, parent, info, &made->comm);
}

CONSTRUCTOR(duplicate_later)
{
    MPI_Request request;
    SAFE(MPI_Comm_idup, parent, &made->comm, &request);
    SAFE(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

CONSTRUCTOR(duplicate_later_with_info)
{
    MPI_Request request = MPI_REQUEST_NULL;
    SAFE(MPI_Comm_idup_with_info, parent, info, &made->comm, &request);
    SAFE(MPI_Wait, &request, MPI_STATUS_IGNORE);
}

CONSTRUCTOR(create)
{
    SAFE(MPI_Comm_create, parent, group_of(parent, 2, both), &made->comm);
}

CONSTRUCTOR(create_group)
{
    SAFE(MPI_Comm_create_group, parent, group_of(parent, 2, both), 0, &made->comm);
}

CONSTRUCTOR(from_group)
{
    SAFE(MPI_Comm_create_from_group, group_of(parent, 2, both), fresh_tag(), info,
         MPI_ERRORS_RETURN, &made->comm);
}

CONSTRUCTOR(split)
{
    SAFE(MPI_Comm_split, parent, 0, own_rank(), &made->comm);
}

CONSTRUCTOR(split_type)
{
    SAFE(MPI_Comm_split_type, parent, MPI_COMM_TYPE_SHARED, own_rank(), info, &made->comm);
}

CONSTRUCTOR(cartesian)
{
    SAFE(MPI_Cart_create, parent, 2, (int[]){2, 1}, (int[]){0, 0}, 0, &made->comm);
}

CONSTRUCTOR(cartesian_row)
{
    MPI_Comm grid = make_from(constructor_named("MPI_Cart_create"), parent, MPI_INFO_NULL)->comm;
    SAFE(MPI_Cart_sub, grid, (int[]){1, 0}, &made->comm);
}

CONSTRUCTOR(graph)
{
    SAFE(MPI_Graph_create, parent, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &made->comm);
}

CONSTRUCTOR(distributed_graph)
{
    int rank = own_rank();
    int peer = 1 - rank;
    int one = 1;
    SAFE(MPI_Dist_graph_create, parent, 1, &rank, &one, &peer, &one, info, 0, &made->comm);
}

CONSTRUCTOR(adjacent_graph)
{
    int peer = 1 - own_rank();
    int weight = 1;
    SAFE(MPI_Dist_graph_create_adjacent, parent, 1, &peer, &weight, 1, &peer, &weight, info, 0,
         &made->comm);
}

CONSTRUCTOR(bridge)
{
    MPI_Comm alone;
    SAFE(MPI_Comm_split, parent, own_rank(), 0, &alone);
    SAFE(MPI_Intercomm_create, alone, 0, parent, 1 - own_rank(), 0, &made->comm);
    SAFE(MPI_Comm_free, &alone);
}

CONSTRUCTOR(bridge_from_groups)
{
    MPI_Group local = group_of(parent, 1, &both[own_rank()]);
    MPI_Group remote = group_of(parent, 1, &both[1 - own_rank()]);
    SAFE(MPI_Intercomm_create_from_groups, local, 0, remote, 0, fresh_tag(), info,
         MPI_ERRORS_RETURN, &made->comm);
}

CONSTRUCTOR(merge)
{
    MPI_Comm inter =
        make_from(constructor_named("MPI_Intercomm_create"), parent, MPI_INFO_NULL)->comm;
    SAFE(MPI_Intercomm_merge, inter, own_rank(), &made->comm);
}

CONSTRUCTOR(window)
{
    made->memory = kept(must_allocate(TRANSFER_FOOTPRINT));
    SAFE(MPI_Win_create, made->memory, TRANSFER_FOOTPRINT, 1, info, parent, &made->window);
}

CONSTRUCTOR(dynamic_window)
{
    made->memory = kept(must_allocate(TRANSFER_FOOTPRINT));
    made->is_dynamic = true;
    SAFE(MPI_Win_create_dynamic, info, parent, &made->window);
    SAFE(MPI_Win_attach, made->window, made->memory, TRANSFER_FOOTPRINT);
}

CONSTRUCTOR(allocated_window)
{
    SAFE(MPI_Win_allocate, TRANSFER_FOOTPRINT, 1, info, parent, &made->memory, &made->window);
}

CONSTRUCTOR(shared_window)
{
    skip_if(!ranks_share_memory(),
            "the ranks share no memory, which MPI_Win_allocate_shared needs");
    SAFE(MPI_Win_allocate_shared, TRANSFER_FOOTPRINT, 1, info, parent, &made->memory,
         &made->window);
}

CONSTRUCTOR(file)
{
    const struct trial *trial = running_trial();
    char *path = kept(formatted("%s/%016" PRIx64 "-%s", trial->io_dir, trial->seed, fresh_tag()));
    SAFE(MPI_File_open, parent, path, MPI_MODE_CREATE | MPI_MODE_RDWR, info, &made->file);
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
};
const size_t constructor_count = LENGTH(constructors);
