/* Writes: this rank's part of the file must end up with the buffer's data. */
#include "cases/api/file.h"

static void at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_write, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iwrite, a.file, a.buf->address, c->count, a.buf->type, c->request);
}

static void at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_write_at, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->status);
    else
        CALL(c, MPI_File_iwrite_at, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->request);
}

static void all_at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_write_all, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iwrite_all, a.file, a.buf->address, c->count, a.buf->type, c->request);
}

static void all_at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_write_at_all, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->status);
    else
        CALL(c, MPI_File_iwrite_at_all, a.file, a.offset, a.buf->address, c->count, a.buf->type,
             c->request);
}

static void shared(struct call *c)
{
    struct access a = file_access(c);
    await_turn(c);
    if (c->form == BLOCKING)
        CALL(c, MPI_File_write_shared, a.file, a.buf->address, c->count, a.buf->type, c->status);
    else
        CALL(c, MPI_File_iwrite_shared, a.file, a.buf->address, c->count, a.buf->type, c->request);
    pass_turn(c);
}

static void ordered(struct call *c)
{
    struct access a = file_access(c);
    CALL(c, MPI_File_write_ordered, a.file, a.buf->address, c->count, a.buf->type, c->status);
}

static void split_at_pointer(struct call *c)
{
    struct access a = file_access_at_pointer(c);
    if (BEGIN_SPLIT(c, MPI_File_write_all_begin, a.file, a.buf->address, c->count, a.buf->type))
        CHECK(MPI_File_write_all_end, a.file, a.buf->address, c->status);
}

static void split_at_offset(struct call *c)
{
    struct access a = file_access(c);
    if (BEGIN_SPLIT(c, MPI_File_write_at_all_begin, a.file, a.offset, a.buf->address, c->count,
                    a.buf->type))
        CHECK(MPI_File_write_at_all_end, a.file, a.buf->address, c->status);
}

static void split_ordered(struct call *c)
{
    struct access a = file_access(c);
    if (BEGIN_SPLIT(c, MPI_File_write_ordered_begin, a.file, a.buf->address, c->count, a.buf->type))
        CHECK(MPI_File_write_ordered_end, a.file, a.buf->address, c->status);
}

FAMILY({"MPI_File_write", "MPI_File_iwrite"}, at_pointer, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_at", "MPI_File_iwrite_at"}, at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_all", "MPI_File_iwrite_all"}, all_at_pointer, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_at_all", "MPI_File_iwrite_at_all"}, all_at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_shared", "MPI_File_iwrite_shared"}, shared, .traits = SHARED_FILE,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_ordered"}, ordered, .traits = SHARED_FILE, .fixture = &file_to_write);
FAMILY({"MPI_File_write_all_begin"}, split_at_pointer, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_all_end"}, split_at_pointer, .traits = NO_LARGE_COUNT | OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_at_all_begin"}, split_at_offset, .traits = OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_at_all_end"}, split_at_offset, .traits = NO_LARGE_COUNT | OWN_VIEW,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_ordered_begin"}, split_ordered, .traits = SHARED_FILE,
       .fixture = &file_to_write);
FAMILY({"MPI_File_write_ordered_end"}, split_ordered, .traits = NO_LARGE_COUNT | SHARED_FILE,
       .fixture = &file_to_write);
