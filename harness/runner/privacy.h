/* Keeps secrets, user names and host names out of results, which get published. */
#pragma once

#include "harness/base/words.h"

#include <stdbool.h>

#define WITHHELD "(withheld)"

/* The environment's NAME=VALUE settings that steer an MPI or a GPU, sorted. */
struct words relevant_environment(void);
/* Whether a variable or an option of this name may hold something private. */
bool is_private_name(const char *name, size_t length);

/* The caller frees what these return. */

/* Replaces this machine's name, and the user's name and home folder. */
char *public_text(const char *text);
/* A version string without who built the library where, and without the folders of its paths. */
char *public_version(const char *version);
/* The VALUE of a NAME=VALUE setting, withheld or with its folders left out. */
char *public_value(const char *setting);
char *public_command(const struct words *command);
