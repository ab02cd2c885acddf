/* Finds the suite's other files relative to the running program, so the tree can be moved. */
#pragma once

/* `name` is relative to the folder above bin/. The caller frees the result. */
char *installed_path(const char *name);
