/*
 * The fixtures of file I/O. The file has one part for each rank and call, or with a view the ranks'
 * blocks in turn. Rank 0 writes it before a read, and reads it after a write, without MPI.
 */
#pragma once

#include "call.h"

#define OWN_VIEW (FILE_IO | ONE_DATATYPE)
#define SHARED_FILE (OWN_VIEW | SHARED_POINTER)

extern const struct fixture file_to_read, file_to_write;

struct access {
    MPI_File file;
    MPI_Offset offset; /* of this call's part, in bytes of the view */
    struct operand *buf;
};

/* Declares the buffer of one call: what it is to write, or what it must have read. */
struct access file_access(struct call *c);
/* The same, with the individual file pointer moved to the call's part. */
struct access file_access_at_pointer(struct call *c);

/* Calls on the shared file pointer go between these, so that they happen in rank order. */
void await_turn(const struct call *c);
void pass_turn(const struct call *c);

/*
 * The first half of a split collective, which is a prerequisite when the second is under test.
 * Gives whether the second half has to be called.
 */
#define BEGIN_SPLIT(c, name, ...)                                                                  \
    (split_starts(c, #name),                                                                       \
     split_started(c, #name,                                                                       \
                   (c)->procedure->traits & LARGE_COUNT ? name##_c(__VA_ARGS__)                    \
                                                        : name(__VA_ARGS__)))
void split_starts(struct call *c, const char *name);
bool split_started(const struct call *c, const char *name, int code);
