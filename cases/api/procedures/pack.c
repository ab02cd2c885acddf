/* Packing. Each case packs or unpacks twice, so that the second call starts at a position. */
#include "cases/api/call.h"

#define COPIES 2

/* The large-count forms take a wider position. */
union position {
    int narrow;
    MPI_Aint address;
    MPI_Count wide;
};

static int pack_size(struct call *c, const struct operand *operand)
{
    int size = 0;
    CHECK(MPI_Pack_size, (int)c->count, operand->type, c->comm, &size);
    return COPIES * size;
}

/* The packed form is the library's own, so MPI_Unpack on the host is what reads it. */
static void pack(struct call *c)
{
    struct operand *in = contribution(c, SEND, "inbuf", c->count);
    int size = pack_size(c, in);
    struct operand *out = scratch(c, RECV, "outbuf", size);
    struct operand *on_host = scratch(c, HOST_ONLY, "a copy of outbuf", size);
    union position position = {.wide = 0};
    for (int copy = 0; copy < COPIES; copy++)
        if (!CALL(c, MPI_Pack, in->address, c->count, in->type, out->address, size,
                  (void *)&position, c->comm))
            return;

    int used = c->procedure->traits & LARGE_COUNT ? (int)position.wide : position.narrow;
    copy_operand(on_host, out, (size_t)size);
    for (int copy = 0, at = 0; copy < COPIES; copy++) {
        struct operand *unpacked = output(c, HOST_ONLY, "outbuf, unpacked", c->count);
        expects(unpacked, 0, c->count, mine(c, 0));
        CALL_PARTNER(c, MPI_Unpack, on_host->address, used, &at, unpacked->address, (int)c->count,
                     unpacked->type, c->comm);
    }
}

static void unpack(struct call *c)
{
    struct operand *original = input(c, HOST_ONLY, "the original", COPIES * c->count);
    holds(original, 0, original->count, mine(c, 0));
    int size = pack_size(c, original);
    struct operand *on_host = scratch(c, HOST_ONLY, "a copy of inbuf", size);
    struct operand *in = raw_bytes(c, SEND, "inbuf", size);
    int used = 0;
    if (!CALL_PARTNER(c, MPI_Pack, original->address, (int)original->count, original->type,
                      on_host->address, size, &used, c->comm))
        return;
    copy_operand(in, on_host, (size_t)used);

    union position position = {.wide = 0};
    for (int copy = 0; copy < COPIES; copy++) {
        struct operand *out = output(c, RECV, "outbuf", c->count);
        expects(out, 0, c->count, mine(c, copy * c->count));
        CALL(c, MPI_Unpack, in->address, used, (void *)&position, out->address, c->count, out->type,
             c->comm);
    }
}

/* external32 is the elements side by side, big-endian. */
static struct data external32(struct data data)
{
    data.big_endian = true;
    return data;
}

static void pack_external(struct call *c)
{
    struct operand *in = contribution(c, SEND, "inbuf", c->count);
    struct operand *out = packed(c, RECV, "outbuf", COPIES * c->count);
    union position position = {.wide = 0};
    for (int copy = 0; copy < COPIES; copy++) {
        expects(out, copy * c->count, c->count, external32(mine(c, 0)));
        CALL(c, MPI_Pack_external, "external32", in->address, c->count, in->type, out->address,
             (MPI_Aint)out->buffer.size, (void *)&position);
    }
}

static void unpack_external(struct call *c)
{
    struct operand *in = packed(c, SEND, "inbuf", COPIES * c->count);
    holds(in, 0, in->count, external32(mine(c, 0)));
    union position position = {.wide = 0};
    for (int copy = 0; copy < COPIES; copy++) {
        struct operand *out = output(c, RECV, "outbuf", c->count);
        expects(out, 0, c->count, mine(c, copy * c->count));
        CALL(c, MPI_Unpack_external, "external32", in->address, (MPI_Aint)in->buffer.size,
             (void *)&position, out->address, c->count, out->type);
    }
}

#define PACKS (LOCAL | TWO_BUFFERS)

FAMILY({"MPI_Pack"}, pack, .traits = PACKS);
FAMILY({"MPI_Unpack"}, unpack, .traits = PACKS);
FAMILY({"MPI_Pack_external"}, pack_external, .traits = PACKS | ONE_DATATYPE | EXTERNAL);
FAMILY({"MPI_Unpack_external"}, unpack_external, .traits = PACKS | ONE_DATATYPE | EXTERNAL);
