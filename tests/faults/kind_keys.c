/*
 * A PMPI layer over MPICH that acts on both memory kind keys. With no fault it conforms, and takes
 * assertions at creation. PLANTED_FAULT is a clause to break, or "generous", "minimal" or "long"
 * for other legal readings. tests/faults/launcher passes it the request made at launch.
 */
#include "harness/base/text.h"
#include "kinds/grammar.h"
#include "planted.h"

#include <dlfcn.h>
#include <stdio.h>

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): its few strings live as long as the short job. */

#define KINDS "mpi_memory_alloc_kinds"
#define ASSERT "mpi_assert_memory_alloc_kinds"
#define LONG_MARK ",vendor_kinds_follow"

/* MPICH's handles are ints that differ between the types of object. */
static struct note {
    int handle;
    char *text; /* a session's request, or another object's assertion */
} notes[4096];
static char *spawn_request;
static void *device_memory;
static struct note *unread;
static MPI_Info unread_info;

static struct note *note_of(int handle)
{
    struct note *note = notes;
    while (note->handle && note->handle != handle)
        note++;
    note->handle = handle;
    return note;
}

static char *value_of(MPI_Info info, const char *key)
{
    char value[MPI_MAX_INFO_VAL + 1];
    int found = 0;
    if (info != MPI_INFO_NULL)
        PMPI_Info_get_string(info, key, &(int){sizeof value}, value, &found);
    return found ? strdup(value) : NULL;
}

static char *without(const char *value, bool (*unwanted)(const char *element))
{
    struct text kept = {0};
    for (char *element; (element = kinds_next(&value)); free(element))
        if (!unwanted(element))
            text_printf(&kept, "%s%s", kept.length ? "," : "", element);
    return text_take(&kept);
}

static bool is_system(const char *element)
{
    return strcmp(element, "system") == 0;
}

static bool is_mpi(const char *element)
{
    return kinds_cover("mpi", element);
}

static bool is_restricted(const char *element)
{
    return strchr(element, ':');
}

static bool is_unsupported(const char *element)
{
    return !kinds_are_well_formed(element) || kinds_have_inner_space(element) ||
           !kinds_cover("system,mpi", element);
}

/* --- Replies --- */

static void reply(MPI_Info info, const char *kinds)
{
    if (planted("DEF-1"))
        kinds = without(kinds, is_mpi);
    const char *added = planted("generous") ? ",vendor:own"
                        : planted("long")   ? LONG_MARK
                        : planted("SYN-1")  ? ","
                        : planted("SYN-3")  ? ",mpi: alloc_mem"
                                            : "";
    PMPI_Info_set(info, KINDS, formatted("%s%s", kinds, added));
}

static void reply_for_object(MPI_Info info, int handle)
{
    char *kinds = value_of(info, KINDS);
    const char *asserted = note_of(handle)->text;
    bool supported = asserted && kinds_cover(kinds, asserted);
    bool predefined = handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF;
    if (spawn_request)
        kinds = planted("REQ-5") ? "mpi" : formatted("%s,%s", spawn_request, kinds);
    if (planted("generous") && !predefined)
        kinds = formatted("%s,%s", without(kinds, is_mpi), kinds); /* other bytes for the set */
    if (asserted && (supported || planted("AS-2")) && (!predefined || planted("WLD-2")))
        kinds = without(asserted, is_unsupported);
    reply(info, kinds);
    bool is_reordered = planted("reorders") && asserted && strcmp(asserted, "system,mpi") == 0;
    if (asserted && (supported || planted("generous")) && !planted("INF-6"))
        PMPI_Info_set(info, ASSERT,
                      planted("AS-3") ? "system"
                      : is_reordered  ? "mpi,system"
                                      : asserted);
    if (planted("DEF-3"))
        PMPI_Info_set(info, ASSERT, kinds);
}

int MPI_Comm_get_info(MPI_Comm comm, MPI_Info *info)
{
    int code = PMPI_Comm_get_info(comm, info);
    reply_for_object(*info, comm);
    if (planted("WLD-1") && comm == MPI_COMM_SELF)
        PMPI_Info_delete(*info, KINDS);
    return code;
}

int MPI_Win_get_info(MPI_Win window, MPI_Info *info)
{
    int code = PMPI_Win_get_info(window, info);
    if (planted("OBJ-2") || planted("OBJ-3"))
        PMPI_Info_set(*info, KINDS, "mpi,system");
    reply_for_object(*info, window);
    return code;
}

int MPI_File_get_info(MPI_File file, MPI_Info *info)
{
    int code = PMPI_File_get_info(file, info);
    reply_for_object(*info, -1);
    if (planted("OBJ-1"))
        PMPI_Info_delete(*info, KINDS);
    return code;
}

/* Lengthens a marked value beyond any limit, and gives MPI_INFO_ENV the key. */
int MPI_Info_get_string(MPI_Info info, const char *key, int *length, char *value, int *found)
{
    struct text text = {0};
    const char *stored = value_of(info, key);
    const char *launched = getenv("PLANTED_LAUNCHED");
    if (info == MPI_INFO_ENV && launched && strcmp(key, KINDS) == 0 && !planted("minimal"))
        stored = planted("ENV-1")   ? without(launched, is_unsupported)
                 : planted("ENV-3") ? "system,mpi:alloc_mem"
                                    : launched;
    *found = stored != NULL;
    if (!stored)
        return MPI_SUCCESS;
    text_add(&text, stored);
    for (int i = 0; strstr(stored, LONG_MARK) && i < 20000; i++)
        text_printf(&text, ",vendor:r%d", i);
    if (*length > 0)
        snprintf(value, (size_t)*length, "%s", text_string(&text));
    *length = (int)text.length + 1;
    text_free(&text);
    return MPI_SUCCESS;
}

int MPI_Info_create_env(int argc, char *argv[], MPI_Info *info)
{
    int code = PMPI_Info_create_env(argc, argv, info);
    const char *launched = getenv("PLANTED_LAUNCHED");
    if (launched)
        PMPI_Info_set(*info, KINDS, planted("ENV-4") ? "mpi,system" : launched);
    return code;
}

/* --- Sessions --- */

int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session)
{
    const char *launched = getenv("PLANTED_LAUNCHED");
    const char *request = value_of(info, KINDS);
    if (planted("INF-1") && !request)
        request = value_of(info, "MPI_MEMORY_ALLOC_KINDS");
    if ((planted("INF-2") && value_of(info, "mpikinds_unknown")) ||
        (planted("SYN-6") && request && !*request))
        return MPI_ERR_INFO_KEY;
    if (launched && (request ? planted("REQ-3") : !planted("REQ-2")))
        request = launched;
    else if (launched && request && planted("generous"))
        request = formatted("%s,%s", request, launched);
    char *passed_on = !request           ? "system"
                      : planted("SYN-2") ? strdup(request)
                                         : without(request, is_unsupported);
    if (planted("SYN-4") && strchr(passed_on, ','))
        *strchr(passed_on, ',') = '\0';

    MPI_Info own;
    PMPI_Info_create(&own);
    PMPI_Info_set(own, KINDS, passed_on);
    int code = PMPI_Session_init(own, handler, session);
    PMPI_Info_free(&own);
    note_of(*session)->text = request ? strdup(request) : NULL;
    return code;
}

int MPI_Session_get_info(MPI_Session session, MPI_Info *info)
{
    int code = PMPI_Session_get_info(session, info);
    const char *request = note_of(session)->text;
    const char *kinds = value_of(*info, KINDS);
    bool has_unknown = request && !kinds_cover("system,mpi", request);
    if (planted("REQ-6") && has_unknown)
        kinds = without(kinds, is_system);
    if ((planted("REQ-7") && has_unknown) || (planted("SES-2") && request))
        kinds = without(kinds, is_mpi);
    if (planted("SES-3"))
        kinds = without(kinds, is_restricted);
    if (planted("collapses") && request &&
        kinds_list(request, "mpi:alloc_mem,mpi:win_allocate,mpi:win_allocate_shared"))
        kinds = without(kinds, is_restricted);
    if (planted("SES-6") && request)
        kinds = request;
    if (planted("minimal") && request && !*request)
        kinds = "";
    reply(*info, kinds);
    if (planted("SES-1") && !request)
        PMPI_Info_delete(*info, KINDS);
    return code;
}

/* --- Assertions --- */

static int take_assertion(int code, int handle, MPI_Info info)
{
    char *asserted = value_of(info, ASSERT);
    note_of(handle)->text = planted("minimal") ? NULL : asserted;
    return code;
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *copy)
{
    int code = PMPI_Comm_dup_with_info(comm, info, copy);
    return take_assertion(code, *copy, info);
}

int MPI_Comm_idup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *copy, MPI_Request *request)
{
    int code = PMPI_Comm_idup_with_info(comm, info, copy, request);
    unread = planted("INF-4") ? note_of(*copy) : NULL;
    unread_info = info;
    return take_assertion(code, *copy, info);
}

int MPI_Info_set(MPI_Info info, const char *key, const char *value)
{
    if (unread && info == unread_info)
        unread->text = strdup(value);
    unread = NULL;
    return PMPI_Info_set(info, key, value);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *copy)
{
    int code = PMPI_Comm_dup(comm, copy);
    note_of(*copy)->text = planted("INF-5") ? note_of(comm)->text : NULL;
    return code;
}

int MPI_Comm_set_info(MPI_Comm comm, MPI_Info info)
{
    if (value_of(info, ASSERT) ? planted("generous") || planted("WLD-2") : planted("INF-7"))
        take_assertion(0, comm, info);
    return PMPI_Comm_set_info(comm, info);
}

int MPI_Comm_free(MPI_Comm *comm)
{
    note_of(*comm)->text = NULL;
    return PMPI_Comm_free(comm);
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *window)
{
    int code = PMPI_Win_allocate(size, unit, info, comm, base, window);
    return take_assertion(code, *window, info);
}

int MPI_Win_free(MPI_Win *window)
{
    note_of(*window)->text = NULL;
    return PMPI_Win_free(window);
}

int MPI_Put(const void *origin, int count, MPI_Datatype type, int rank, MPI_Aint start,
            int target_count, MPI_Datatype target_type, MPI_Win window)
{
    if (planted("AS-7") && note_of(window)->text)
        return MPI_ERR_BUFFER;
    return PMPI_Put(origin, count, type, rank, start, target_count, target_type, window);
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info, void *base)
{
    if (!planted("OBJ-4") || !value_of(info, KINDS))
        return PMPI_Alloc_mem(size, info, base);
    ((int (*)(void **, size_t))dlsym(RTLD_DEFAULT, "cuMemAlloc_v2"))(&device_memory, (size_t)size);
    *(void **)base = device_memory;
    return MPI_SUCCESS;
}

int MPI_Free_mem(void *base)
{
    return base == device_memory ? MPI_SUCCESS : PMPI_Free_mem(base);
}

/* --- Starting --- */

static bool passes_spawn_requests(void)
{
    return planted("generous") || planted("REQ-5");
}

static int tell_children(int code, int count, const MPI_Info infos[], MPI_Comm children)
{
    for (int child = 0; child < count && passes_spawn_requests() && rank_in(children) == 0;
         child++) {
        const char *request = value_of(infos[child], KINDS);
        PMPI_Send(request, request ? (int)strlen(request) + 1 : 0, MPI_CHAR, child, 1, children);
    }
    return code;
}

int MPI_Comm_spawn(const char *command, char *argv[], int count, MPI_Info info, int root,
                   MPI_Comm comm, MPI_Comm *children, int codes[])
{
    if (planted("spawn-crashes"))
        abort();
    int code = PMPI_Comm_spawn(command, argv, count, info, root, comm, children, codes);
    return tell_children(code, 1, &info, *children);
}

int MPI_Comm_spawn_multiple(int count, char *commands[], char **argvs[], const int counts[],
                            const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm *children,
                            int codes[])
{
    int code = PMPI_Comm_spawn_multiple(count, commands, argvs, counts, infos, root, comm, children,
                                        codes);
    return tell_children(code, count, infos, *children);
}

int MPI_Init(int *argc, char ***argv)
{
    static char request[MPI_MAX_INFO_VAL + 1];
    const char *launched = getenv("PLANTED_LAUNCHED");
    if (planted("start-crashes") && launched && strstr(launched, "unknown"))
        abort();
    int code = PMPI_Init(argc, argv);
    MPI_Comm parent;
    PMPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL && passes_spawn_requests())
        PMPI_Recv(request, sizeof request, MPI_CHAR, 0, 1, parent, MPI_STATUS_IGNORE);
    spawn_request = *request ? request : NULL;
    return code;
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
