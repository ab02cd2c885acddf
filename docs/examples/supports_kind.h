/* For applications: copy this function. */
#include <string.h>

/* Whether a value of mpi_memory_alloc_kinds supports one kind, such as "cuda:device". */
static inline int supports_kind(const char *value, const char *kind)
{
    size_t bare = strcspn(kind, ":");
    while (*value) {
        value += strspn(value, " ,");
        size_t field = strcspn(value, ",");
        size_t length = field;
        while (length > 0 && value[length - 1] == ' ')
            length--;
        if ((length == bare || length == strlen(kind)) && strncmp(value, kind, length) == 0)
            return 1;
        value += field;
    }
    return 0;
}
