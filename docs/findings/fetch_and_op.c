/*
 * 2 ranks. MPI_Fetch_and_op with logical, bitwise, unsigned, complex and pair operands. With the
 * argument "get_accumulate" it is MPI_Get_accumulate of one element, and with "allocate" the
 * window is from MPI_Win_allocate.
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static const char *form = "";

static void fetch_and_op(const void *origin, void *result, void *target, MPI_Datatype type,
                         MPI_Op op)
{
    int rank;
    MPI_Win win;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    void *memory = target;
    if (strcmp(form, "allocate") == 0)
        MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
    else
        MPI_Win_create(memory, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    memmove(memory, target, 8);
    MPI_Win_fence(0, win);
    if (strcmp(form, "get_accumulate") == 0)
        MPI_Get_accumulate(origin, 1, type, result, 1, type, 1 - rank, 0, 1, type, op, win);
    else
        MPI_Fetch_and_op(origin, result, type, 1 - rank, 0, op, win);
    MPI_Win_fence(0, win);
    memmove(target, memory, 8);
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    form = argc > 1 ? argv[1] : "";
    MPI_Init(NULL, NULL);
    _Alignas(8) int target[2] = {0, 0};
    int result = -1;
    fetch_and_op(&(int){16}, &result, target, MPI_INT, MPI_LOR);
    printf("0 || 16: fetched %d, left %d; expected 0 and not 0\n", result, target[0]);

    long bits = 6;
    long old_bits = 0;
    fetch_and_op(&(long){3}, &old_bits, &bits, MPI_LONG, MPI_BAND);
    printf("6 & 3: fetched %ld, left %ld; expected 6 and 2\n", old_bits, bits);

    _Alignas(8) unsigned large[2] = {1, 0};
    fetch_and_op(&(unsigned){3000000000U}, &(unsigned){0}, large, MPI_UNSIGNED, MPI_MAX);
    printf("max(1, 3000000000) = %u, expected 3000000000\n", large[0]);

    _Alignas(8) float sum[2] = {1, 2};
    fetch_and_op((float[]){1, 2}, (float[]){0, 0}, sum, MPI_C_FLOAT_COMPLEX, MPI_SUM);
    printf("(1+2i) + (1+2i) = %g%+gi, expected 2+4i\n", sum[0], sum[1]);

    _Alignas(8) struct pair {
        short value;
        int index;
    } held = {1, 343}, fetched = {0, -1};
    fetch_and_op(&(struct pair){0, 5}, &fetched, &held, MPI_SHORT_INT, MPI_MAXLOC);
    printf("fetched (%d, %d), expected (1, 343)\n", fetched.value, fetched.index);
    MPI_Finalize();
    return result != 0 || target[0] == 0 || sum[0] != 2 || bits != 2 || large[0] == 1 ||
           fetched.index != 343;
}
