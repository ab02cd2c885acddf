#include "topology.h"

/* Each rank sends to the next rank and, where there are enough, to the one after it. */
static void make_directed(struct call *c, struct neighbors *n, MPI_Comm *comm)
{
    int destinations[MAX_RANKS];
    int *volatile unweighted = MPI_UNWEIGHTED; /* volatile: gcc takes it for an empty array */
    n->count = c->size > 2 ? 2 : 1;
    for (int i = 0; i < n->count; i++) {
        destinations[i] = (c->rank + i + 1) % c->size;
        n->sources[i] = (c->rank + c->size - i - 1) % c->size;
        n->slot_at_source[i] = i;
    }
    CHECK(MPI_Dist_graph_create_adjacent, c->comm, n->count, n->sources, unweighted, n->count,
          destinations, unweighted, MPI_INFO_NULL, 0, comm);
}

/* Each rank's neighbours are all the others, in order. */
static void make_graph(struct call *c, struct neighbors *n, MPI_Comm *comm)
{
    int ends[MAX_RANKS] = {0};
    int edges[MAX_RANKS * MAX_RANKS] = {0};
    int edge_count = 0;
    for (int rank = 0; rank < c->size; rank++) {
        for (int other = 0; other < c->size; other++)
            if (other != rank)
                edges[edge_count++] = other;
        ends[rank] = edge_count;
        if (rank != c->rank) {
            n->sources[n->count] = rank;
            n->slot_at_source[n->count++] = c->rank - (c->rank > rank);
        }
    }
    CHECK(MPI_Graph_create, c->comm, c->size, ends, edges, 0, comm);
}

/* What a rank sends left arrives from the right, also when both are one rank (MPI 4.1, 8.6.1). */
static void make_cartesian(struct call *c, struct neighbors *n, bool periodic, MPI_Comm *comm)
{
    *n = (struct neighbors){2, {c->from, c->to}, {1, 0}};
    if (!periodic && c->rank == 0)
        n->sources[0] = MPI_PROC_NULL;
    if (!periodic && c->rank == c->size - 1)
        n->sources[1] = MPI_PROC_NULL;
    CHECK(MPI_Cart_create, c->comm, 1, &c->size, (int[]){periodic}, 0, comm);
}

static void prepare(struct call *c)
{
    struct neighbors *n = c->fixture = test_allocate(sizeof *n);
    long long topology = setting(c, DIM_TOPOLOGY);
    MPI_Comm comm = MPI_COMM_NULL;
    static const char *const constructors[] = {"MPI_Dist_graph_create_adjacent", "MPI_Graph_create",
                                               "MPI_Cart_create", "MPI_Cart_create"};
    test_begin_prerequisite(constructors[topology]);
    if (topology == TOPOLOGY_DIRECTED)
        make_directed(c, n, &comm);
    else if (topology == TOPOLOGY_GRAPH)
        make_graph(c, n, &comm);
    else
        make_cartesian(c, n, topology == TOPOLOGY_RING, &comm);
    test_end_prerequisite();
    c->comm = comm;
}

static void release(struct call *c)
{
    if (!test_had_error())
        CHECK(MPI_Comm_free, &c->comm);
}

const struct fixture topology_fixture = {.prepare = prepare, .release = release};
