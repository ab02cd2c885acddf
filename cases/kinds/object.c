/* Sessions, and the life of the objects that a case makes. */
#include "keys.h"

#include <string.h>

static struct object *new_object(enum traits type, const char *name)
{
    struct object *object = test_allocate(sizeof *object);
    *object = (struct object){.type = type, .name = name};
    return object;
}

static void free_object(void *what)
{
    struct object *object = what;
    if (object->is_dynamic)
        CHECK(MPI_Win_detach, object->window, object->memory);
    switch (object->type) {
    case COMMUNICATOR: CHECK(MPI_Comm_free, &object->comm); break;
    case WINDOW: CHECK(MPI_Win_free, &object->window); break;
    case FILE_HANDLE: CHECK(MPI_File_close, &object->file); break;
    default: CHECK(MPI_Session_finalize, &object->session);
    }
}

struct object *predefined(MPI_Comm comm)
{
    struct object *object =
        new_object(COMMUNICATOR, comm == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    object->comm = comm;
    return object;
}

static struct object *open_session(MPI_Info info)
{
    const char *request = info == MPI_INFO_NULL ? NULL : auto_free(info_value(info, KINDS));
    struct object *session = new_object(
        0, request ? auto_free(formatted("the session that requested %s", shown(request)))
                   : "a session with no request");
    session->request = request;
    note_sent("MPI_Session_init", info);
    CHECK_OR_END(MPI_Session_init, info, MPI_ERRORS_RETURN, &session->session);
    test_defer(free_object, session);
    return session;
}

MPI_Comm communicator_of(const struct object *session)
{
    MPI_Group group = MPI_GROUP_NULL;
    struct object *made = new_object(COMMUNICATOR, "");
    CHECK_OR_END(MPI_Group_from_session_pset, session->session, "mpi://WORLD", &group);
    CHECK_OR_END(MPI_Comm_create_from_group, group, fresh_tag(), MPI_INFO_NULL, MPI_ERRORS_RETURN,
                 &made->comm);
    PMPI_Group_free(&group);
    test_defer(free_object, made);
    return made->comm;
}

static void use_plain_session(void)
{
    communicator_of(open_session(MPI_INFO_NULL));
}

struct object *session_with(MPI_Info info)
{
    static bool works;
    skip_if(!library_has("MPI_Session_init"), "the library has no sessions");
    if (!works)
        try_prerequisite("MPI_Session_init", use_plain_session);
    works = true;
    return open_session(info);
}

const char *granted(const char *request)
{
    return kinds_of(session_with(request ? info_with(KINDS, request) : MPI_INFO_NULL));
}

const char *granted_or_skip(const char *request)
{
    return reference_kinds(session_with(info_with(KINDS, request)));
}

const char *fresh_tag(void)
{
    static unsigned count;
    return auto_free(formatted("mpikinds-%u", count++));
}

const struct constructor *constructor_named(const char *procedure)
{
    const struct constructor *constructor = constructors;
    while (strcmp(constructor->procedure, procedure) != 0)
        constructor++;
    return constructor;
}

struct object *make_from(const struct constructor *constructor, MPI_Comm parent, MPI_Info info)
{
    skip_if(!library_has(constructor->procedure), "the library has no %s", constructor->procedure);
    struct object *made = new_object(constructor->traits & (COMMUNICATOR | WINDOW | FILE_HANDLE),
                                     constructor->procedure);
    note_sent(constructor->procedure, info);
    note_assertion(made, info);
    constructor->make(parent, info, made);
    if (made->type == WINDOW)
        PMPI_Win_set_errhandler(made->window, MPI_ERRORS_RETURN);
    test_defer(free_object, made);
    return made;
}

struct object *make(MPI_Info info)
{
    return make_from(given.constructor, given.comm, info);
}

struct object *asserting(const char *kinds)
{
    struct object *made = make_from(constructor_named("MPI_Comm_dup_with_info"), given.comm,
                                    info_with(ASSERT, kinds));
    made->name = "the asserting communicator";
    return made;
}
