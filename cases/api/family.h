/* How procedures are declared. The variants of dimensions.c multiply each into its cases. */
#pragma once

#include <stddef.h>

struct call;

/* What a procedure's arguments allow, which decides the dimensions that apply to it. */
enum trait {
    ROOTED = 1 << 0,
    IN_PLACE = 1 << 1,
    INTER = 1 << 2,           /* takes an intercommunicator */
    EQUAL_GROUPS = 1 << 3,    /* but its body needs two groups of one size */
    TWO_BUFFERS = 1 << 4,     /* a send and a receive buffer */
    IGNORES_BUFFERS = 1 << 5, /* on some ranks */
    COUNTS = 1 << 6,          /* an array of counts */
    DISPLACEMENTS = 1 << 7,   /* and one of displacements */
    NEIGHBORS = 1 << 8,
    REDUCES = 1 << 9,
    ONE_PEER = 1 << 10,    /* talks to one rank, which may be MPI_PROC_NULL */
    PARTNER = 1 << 11,     /* needs another procedure, with a buffer of its own, at the other end */
    ANY_ARRIVAL = 1 << 12, /* the message may come before its receive is posted */
    RECEIVES = 1 << 13,
    LOCAL = 1 << 14,   /* involves no other rank */
    WINDOW = 1 << 15,  /* accesses a window */
    PASSIVE = 1 << 16, /* in passive target epochs only */
    EXPOSES = 1 << 17, /* gives memory to a window */
    ACCUMULATES = 1 << 18,
    FETCHES = 1 << 19,
    COMPARES = 1 << 20,
    ONE_ELEMENT = 1 << 21,
    OVERLAPS = 1 << 22, /* many calls can be under way, even without requests */
    HUGE = 1 << 23,     /* needs little enough memory for a count above INT_MAX */
    NO_LARGE_COUNT = 1 << 24,
    THREE_TO_COMBINE = 1 << 25, /* with two ranks it applies no operation */
    ONE_DATATYPE = 1 << 26,     /* no other side has a datatype that could differ */
    ATTACHES_BUFFER = 1 << 27,  /* its buffer is space for the library, and no data of the user */

    /* These are set for each case, not in a declaration. */
    NOT_SYSTEM = 1 << 28, /* the memory kind */
    GPU_MEMORY = 1 << 29,
    LARGE_COUNT = 1 << 30,
};

enum form { BLOCKING, NONBLOCKING, PERSISTENT, FORM_COUNT };

/* Steps around the body, for procedures that need a topology, a window, a file or a buffer. */
struct fixture {
    void (*prepare)(struct call *c);  /* the body runs unless this fails the case on any rank */
    void (*complete)(struct call *c); /* after the requests have completed, before the check */
    void (*release)(struct call *c);  /* after the check, and also after a failure */
};

/* Procedures with the same buffers and the same result. Each also has its large-count form. */
struct family {
    const char *names[FORM_COUNT];
    void (*body)(struct call *c);
    unsigned traits;
    const struct fixture *fixture;
    const char *arrays[6]; /* the names of its count, displacement and datatype arrays */
};

void register_family(const struct family *family);

/* Declares a family, with the members of the struct as its arguments. */
#define FAMILY(...) DECLARE(family, register_family, __VA_ARGS__)
