#include "grammar.h"

#include <string.h>

/* An element with several restrictors covers nothing, as the standard leaves its meaning open. */
static bool element_covers(const char *element, size_t length, const char *kind)
{
    for (; length && *element == ' '; length--)
        element++;
    while (length && element[length - 1] == ' ')
        length--;
    return length && strncmp(element, kind, length) == 0 &&
           (kind[length] == '\0' || kind[length] == ':');
}

bool kinds_cover(const char *list, const char *kind)
{
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (element_covers(list, length, kind))
            return true;
        list += length;
        if (!*list)
            return false;
    }
}

bool kind_is_gpu(const char *kind)
{
    return !kinds_cover("system,mpi", kind);
}
