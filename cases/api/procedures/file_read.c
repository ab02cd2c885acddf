/* Reads: the buffer must end up with this rank's part of the file. */
#include "cases/api/file.h"

static void at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_read, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iread, a.file, a.buf->address, c->count, a.buf->type, c->request);
}

static void at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_read_at, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->status);
    else
        CALL(c, MPI_File_iread_at, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->request);
}

static void all_at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_read_all, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iread_all, a.file, a.buf->address, c->count, a.buf->type, c->request);
}

static void all_at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_read_at_all, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->status);
    else
        CALL(c, MPI_File_iread_at_all, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->request);
}

static void shared(struct call *c)
{
    struct access a = file_access(c);
    await_turn(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_read_shared, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iread_shared, a.file, a.buf->address, c->count, a.buf->type, c->request);
    pass_turn(c);
}

static void ordered(struct call *c)
{
    struct access a = file_access(c);
    CALL(c, MPI_File_read_ordered, a.file, a.buf->address, c->count, a.buf->type, c->status);
}

static void split_at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (BEGIN_SPLIT(c, MPI_File_read_all_begin, a.file, a.buf->address, c->count, a.buf->type))
        CHECK(MPI_File_read_all_end, a.file, a.buf->address, c->status);
}

static void split_at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (BEGIN_SPLIT(c, MPI_File_read_at_all_begin, a.file, a.offset, a.buf->address, c->count,
                    a.buf->type))
        CHECK(MPI_File_read_at_all_end, a.file, a.buf->address, c->status);
}

static void split_ordered(struct call *c)
{
    struct access a = file_access(c);
    if (BEGIN_SPLIT(c, MPI_File_read_ordered_begin, a.file, a.buf->address, c->count, a.buf->type))
        CHECK(MPI_File_read_ordered_end, a.file, a.buf->address, c->status);
}

FAMILY({"MPI_File_read", "MPI_File_iread"}, at_pointer, .traits = OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_at", "MPI_File_iread_at"}, at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_all", "MPI_File_iread_all"}, all_at_pointer, .traits = OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_at_all", "MPI_File_iread_at_all"}, all_at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_shared", "MPI_File_iread_shared"}, shared, .traits = SHARED_FILE,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_ordered"}, ordered, .traits = SHARED_FILE, .fixture = &file_to_read);
FAMILY({"MPI_File_read_all_begin"}, split_at_pointer, .traits = OWN_VIEW, .fixture = &file_to_read);
FAMILY({"MPI_File_read_all_end"}, split_at_pointer, .traits = NO_LARGE_COUNT | OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_at_all_begin"}, split_at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_at_all_end"}, split_at_offset, .traits = NO_LARGE_COUNT | OWN_VIEW,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_ordered_begin"}, split_ordered, .traits = SHARED_FILE,
       .fixture = &file_to_read);
FAMILY({"MPI_File_read_ordered_end"}, split_ordered, .traits = NO_LARGE_COUNT | SHARED_FILE,
       .fixture = &file_to_read);
