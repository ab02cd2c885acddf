/*
 * Where the standard is silent. Q16: may count, displacement and datatype arrays be in device
 * memory? Q17: which pointers does a user-defined operation get for device buffers?
 */
#include "gpu/gpu.h"
#include "operands.h"

#include <stdlib.h>
#include <string.h>

enum { GOT_DEVICE_POINTER = 1, GOT_HOST_POINTER = 2 };
static unsigned pointers_seen;
static struct buffer placed_array;

static bool note_pointer(const void *pointer)
{
    bool on_device = gpu && strcmp(gpu->restrictor_of(pointer), "device") == 0;
    pointers_seen |= on_device ? GOT_DEVICE_POINTER : GOT_HOST_POINTER;
    return on_device;
}

static void copy(void *to, const void *source, size_t size, bool with_gpu)
{
    if (with_gpu)
        abandon_on(gpu->copy(to, source, size));
    else
        memcpy(to, source, size);
}

/* MPI_SUM for ints, wherever they are. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of MPI. */
static void sum_anywhere(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    size_t size = (size_t)*count * sizeof(int);
    int *terms = must_allocate(2 * size);
    int *sums = terms + *count;
    copy(terms, in, size, note_pointer(in));
    copy(sums, inout, size, note_pointer(inout));
    for (int i = 0; i < *count; i++)
        sums[i] += terms[i];
    copy(inout, sums, size, note_pointer(inout));
    free(terms);
}

static void destroy(void *buffer)
{
    abandon_on(buffer_destroy(buffer));
}

const void *place_array(struct call *c, const char *name, const void *array, size_t size)
{
    int question = c->row->at[DIM_QUESTION];
    if (!question || question == USER_OP_QUESTION ||
        strcmp(c->procedure->family->arrays[question - 1], name) != 0)
        return array;
    if (!placed_array.allocator) {
        abandon_on(buffer_create(&placed_array, tested_allocator(c), size, 0, NULL));
        test_defer(destroy, &placed_array);
        abandon_on(allocator_copy(placed_array.allocator, placed_array.data, array, size));
        test_name_memory(name, placed_array.data, size, 0, placed_array.allocator->on_device);
    }
    return placed_array.data;
}

void question_prepare(struct call *c)
{
    pointers_seen = 0;
    placed_array = (struct buffer){0};
    if (c->row->at[DIM_QUESTION] == USER_OP_QUESTION)
        CHECK(MPI_Op_create, sum_anywhere, 1, &c->op);
}

void question_conclude(struct call *c)
{
    int question = c->row->at[DIM_QUESTION];
    if (question == USER_OP_QUESTION) {
        static const char *const readings[] = {"not-called", "device-pointers", "host-copies",
                                               "both"};
        test_observe(readings[ranks_or(pointers_seen)], "the result was right");
        CHECK(MPI_Op_free, &c->op);
    } else if (question) {
        if (!placed_array.allocator)
            test_abandon("the body never passed %s", c->procedure->family->arrays[question - 1]);
        test_observe("accepted", "the result was right");
    }
}
