/* Finds the PTX in what a library hands to the driver. The image is untrusted. */
#pragma once

#include <stddef.h>

#define MAX_PTX_BYTES ((size_t)64 << 20)
#define ONLY_MACHINE_CODE "which comes only as machine code"

/*
 * The text, which the caller frees, or NULL with a clause that says why there is none. It reads at
 * most `size` bytes of the image, and none past the end that the image's header gives.
 */
char *ptx_of_image(const void *image, size_t size, const char **why_none);
