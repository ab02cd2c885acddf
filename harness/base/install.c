#include "install.h"

#include "text.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

char *installed_path(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        die("cannot find this program's own path: %s", strerror(errno));
    char *path = formatted("%s/%s", dirname(dirname(program)), name);
    free(program);
    return path;
}
