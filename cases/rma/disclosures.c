/* Q18: what a library says about its atomics. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

#define MAX_VARIABLES 40

/* NULL if it cannot be read as one number or a string. */
static const char *read_variable(int index, MPI_Datatype type)
{
    MPI_T_cvar_handle handle;
    int count = 0;
    if (PMPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS)
        return NULL;
    long long *value = test_allocate(((size_t)count + 1) * sizeof(long long));
    bool read = PMPI_T_cvar_read(handle, value) == MPI_SUCCESS;
    PMPI_T_cvar_handle_free(&handle);
    if (!read || (type != MPI_CHAR && count != 1))
        return NULL;
    return type == MPI_CHAR
               ? (char *)value
               : auto_free(formatted("%lld", type == MPI_INT ? *(int *)value : *value));
}

static void control_variables(void)
{
    int total = 0;
    int found = 0;
    skip_if(PMPI_T_init_thread(MPI_THREAD_SINGLE, &(int){0}) != MPI_SUCCESS,
            "MPI_T does not start");
    PMPI_T_cvar_get_num(&total);
    for (int i = 0; i < total && found < MAX_VARIABLES; i++) {
        char name[256] = "";
        MPI_Datatype type;
        int binding;
        if (PMPI_T_cvar_get_info(i, name, &(int){sizeof name}, &(int){0}, &type, &(MPI_T_enum){0},
                                 NULL, &(int){0}, &binding, &(int){0}) != MPI_SUCCESS ||
            binding != MPI_T_BIND_NO_OBJECT ||
            !(strcasestr(name, "atomic") || strcasestr(name, "_amo") ||
              strcasestr(name, "intrinsic")))
            continue;
        test_note_returned("MPI_T", name, read_variable(i, type));
        found++;
    }
    PMPI_T_finalize();
    test_leave_job(); /* some libraries unload their components when MPI_T ends */
    test_observe(found ? "has-variables" : "no-variables", "control variables named for atomics");
}
TEST("rma/native", "Q18", control_variables, {HOST_ALONE}, .reading_if_failed = FAILS);

static bool is_returned(const char *key, const char *value)
{
    MPI_Info info;
    MPI_Win win;
    void *base;
    PMPI_Info_create(&info);
    PMPI_Info_set(info, key, value);
    test_note_sent("MPI_Win_allocate", key, value);
    CHECK_OR_END(MPI_Win_allocate, 8, 1, info, current.comm, &base, &win);
    PMPI_Info_free(&info);
    CHECK_OR_END(MPI_Win_get_info, win, &info);
    const char *returned = auto_free(info_value(info, key));
    test_note_returned("MPI_Win_get_info", key, returned);
    PMPI_Info_free(&info);
    CHECK_OR_END(MPI_Win_free, &win);
    return returned && strcmp(returned, value) == 0;
}

/* The hint is only a proposal, so it is tried as a key and as a value of accumulate_ops. */
static void native_op_hint(void)
{
    bool as_key = chosen("as", "key");
    bool returned =
        as_key ? is_returned("native_op", "true") : is_returned("accumulate_ops", "native_op");
    bool returns_anything = as_key ? is_returned("mpikinds_unknown", "true")
                                   : is_returned("accumulate_ops", "mpikinds_unknown");
    test_observe(!returned          ? "unknown-to-it"
                 : returns_anything ? "echoed-like-any-hint"
                                    : "known",
                 "whether MPI_Win_get_info returns native_op");
}
TEST("rma/native", "Q18", native_op_hint, {HOST_ALONE, AXIS("as", "value", "key")},
     .reading_if_failed = "refused");
