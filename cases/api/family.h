/* How procedures are declared. The variants of dimensions.c multiply each into its cases. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct call;

/* What a procedure's arguments allow, which decides the dimensions that apply to it. */
typedef uint64_t trait_set;
#define TRAIT(bit) ((trait_set)1 << (bit))

#define ROOTED TRAIT(0)
#define IN_PLACE TRAIT(1)
#define INTER TRAIT(2)           /* takes an intercommunicator */
#define EQUAL_GROUPS TRAIT(3)    /* but its body needs two groups of one size */
#define TWO_BUFFERS TRAIT(4)     /* a send and a receive buffer */
#define IGNORES_BUFFERS TRAIT(5) /* on some ranks */
#define COUNTS TRAIT(6)          /* an array of counts */
#define DISPLACEMENTS TRAIT(7)   /* and one of displacements, */
#define IN_BYTES TRAIT(8)        /* which are in bytes */
#define NEIGHBORS TRAIT(9)
#define REDUCES TRAIT(10)
#define ONE_PEER TRAIT(11) /* talks to one rank, which may be MPI_PROC_NULL */
#define POINT_TO_POINT TRAIT(12)
#define PARTNER TRAIT(13)     /* needs another procedure, with its own buffer, at the other end */
#define ANY_ARRIVAL TRAIT(14) /* the message may come before its receive is posted */
#define RECEIVES TRAIT(15)
#define LOCAL TRAIT(16)   /* involves no other rank */
#define WINDOW TRAIT(17)  /* accesses a window */
#define PASSIVE TRAIT(18) /* in passive target epochs only */
#define EXPOSES TRAIT(19) /* gives memory to a window */
#define ACCUMULATES TRAIT(20)
#define FETCHES TRAIT(21)
#define COMPARES TRAIT(22)
#define ONE_ELEMENT TRAIT(23)
#define OVERLAPS TRAIT(24)      /* many calls can be under way, even without requests */
#define LONG_MESSAGES TRAIT(25) /* applications give it many megabytes */
#define HUGE TRAIT(26)          /* needs little enough memory for a count above INT_MAX */
#define NO_LARGE_COUNT TRAIT(27)
#define THREE_TO_COMBINE TRAIT(28) /* with two ranks it applies no operation */
#define ONE_DATATYPE TRAIT(29)     /* no other side has a datatype that could differ */
#define ATTACHES_BUFFER                                                                            \
    TRAIT(30)              /* its buffer is space for the library, and no data of the user         \
                            */
#define EXTERNAL TRAIT(31) /* converts to or from external32 */
#define FILE_IO TRAIT(32)
#define SHARED_POINTER TRAIT(33) /* so all ranks need the same view of the file */

/* These are set for each case, not in a declaration. */
#define NOT_SYSTEM TRAIT(40) /* the memory kind */
#define GPU_MEMORY TRAIT(41)
#define DEVICE_MEMORY TRAIT(42)
#define LARGE_COUNT TRAIT(43)
#define TAKES_ADDRESSES                                                                            \
    TRAIT(44) /* its displacements are bytes, and wide enough for an address                       \
               */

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
    trait_set traits;
    const struct fixture *fixture;
    const char *arrays[6]; /* the names of its count, displacement and datatype arrays */
};

void register_family(const struct family *family);

/* Declares a family, with the members of the struct as its arguments. */
#define FAMILY(...) DECLARE(family, register_family, __VA_ARGS__)
