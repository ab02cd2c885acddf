/* The command line. */
#pragma once

#include "harness/protocol/verdict.h"

#include <stddef.h>

#define DEFAULT_TIMEOUT 10

enum command { COMMAND_LIST, COMMAND_RUN, COMMAND_DEBUG };

struct options {
    enum command command;
    const char *program; /* as the user typed it */
    char **globs;
    size_t glob_count;
    const char *output, *gpu, *launcher, *baseline, *io_dir; /* NULL when not given, but `gpu` */
    const char *label;
    const char *required; /* a list of kinds */
    const char *debugged_rank;
    enum profile profile;
    double timeout;
    bool resume, isolate;
};

/* Exits on a usage error, and after --help and --version. */
struct options parse_options(int argc, char **argv);
