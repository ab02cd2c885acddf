/* Writes and reads the keys, and compares their values. */
#include "probe.h"

#include <string.h>

#define MAX_SHOWN_BYTES 200

static void free_info(void *info)
{
    PMPI_Info_free(info);
}

MPI_Info info_with(const char *key, const char *value)
{
    MPI_Info *info = kept(must_allocate(sizeof(MPI_Info)));
    NEED(MPI_Info_create, info);
    at_end(free_info, info);
    if (key)
        SAFE(MPI_Info_set, *info, key, value);
    return *info;
}

void note_sent(const char *call, MPI_Info info)
{
    int count = 0;
    if (info != MPI_INFO_NULL)
        PMPI_Info_get_nkeys(info, &count);
    for (int i = 0; i < count; i++) {
        char key[MPI_MAX_INFO_KEY + 1] = "";
        PMPI_Info_get_nthkey(info, i, key);
        const char *value = kept(info_value(info, key));
        trial_note_sent(call, key, value ? value : "");
    }
}

const char *value_in(MPI_Info info, const char *source, const char *key)
{
    const char *value = kept(info_value(info, key));
    trial_note_returned(source, key, value);
    return value;
}

static const char *value_of(const struct object *object, const char *key)
{
    MPI_Info info = MPI_INFO_NULL;
    switch (object->type) {
    case COMMUNICATOR: SAFE(MPI_Comm_get_info, object->comm, &info); break;
    case WINDOW: SAFE(MPI_Win_get_info, object->window, &info); break;
    case FILE_HANDLE: SAFE(MPI_File_get_info, object->file, &info); break;
    default: SAFE(MPI_Session_get_info, object->session, &info);
    }
    const char *value = value_in(info, object->name, key);
    PMPI_Info_free(&info);
    return value;
}

const char *kinds_of(const struct object *object)
{
    return value_of(object, KINDS);
}

const char *assertion_of(const struct object *object)
{
    return value_of(object, ASSERT);
}

const char *reference_kinds(const struct object *object)
{
    const char *kinds = kinds_of(object);
    skip_if(!kinds, "%s reports no " KINDS " to compare with", object->name);
    return kinds;
}

void set_info(const struct object *object, MPI_Info info)
{
    note_sent(kept(formatted("set_info on %s", object->name)), info);
    switch (object->type) {
    case WINDOW: SAFE(MPI_Win_set_info, object->window, info); break;
    case FILE_HANDLE: SAFE(MPI_File_set_info, object->file, info); break;
    default: SAFE(MPI_Comm_set_info, object->comm, info);
    }
}

const char *from_other_rank(const char *source, const char *key, const char *value)
{
    struct {
        bool present;
        char text[511];
    } own = {value != NULL}, all[2];
    COPY_STRING(own.text, value ? value : "");
    ranks_gather(&own, sizeof own, all);
    const char *other = all[1].present ? kept(formatted("%s", all[1].text)) : NULL;
    trial_note_returned(kept(formatted("%s, on rank 1", source)), key, other);
    return other;
}

const char *shown(const char *value)
{
    if (!value)
        return "no such key";
    return kept(formatted("\"%.*s\"%s", MAX_SHOWN_BYTES, value,
                          strlen(value) > MAX_SHOWN_BYTES ? "..." : ""));
}

bool lists(const char *value, const char *wanted)
{
    return value && kinds_list(value, wanted);
}

bool covers(const char *value, const char *wanted)
{
    return value && kinds_cover(value, wanted);
}

bool same_set(const char *a, const char *b)
{
    return a && b ? kinds_equal(a, b) : a == b;
}

bool same_bytes(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

char *const *elements_of(const char *request)
{
    char **elements = kept(must_allocate((strlen(request) / 2 + 2) * sizeof(char *)));
    for (char **next = elements; (*next = kinds_next(&request)); next++)
        kept(*next);
    return elements;
}
