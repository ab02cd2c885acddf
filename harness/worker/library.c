/* What differs between versions of MPI. */
#include "mpi_procedures.h"
#include "test.h"

bool library_has(const char *procedure)
{
    static const char *const absent[] = {ABSENT_PROCEDURES ""};
    return name_index(procedure, absent, LENGTH(absent)) < 0;
}

char *info_value(MPI_Info info, const char *key)
{
    int length = 0;
    int found = 0;
#ifdef HAVE_MPI_Info_get_string
    MPI_Info_get_string(info, key, &length, NULL, &found);
#else
    MPI_Info_get_valuelen(info, key, &length, &found);
#endif
    if (!found || length < 0)
        return NULL;
    /* The two calls count the final zero differently, so there is room to spare. */
    char *value = must_allocate((size_t)length + 2);
#ifdef HAVE_MPI_Info_get_string
    MPI_Info_get_string(info, key, &(int){length + 1}, value, &found);
#else
    MPI_Info_get(info, key, length + 1, value, &found);
#endif
    return value;
}
