# shellcheck shell=bash
# conda-forge has no HIP headers.
unpack_headers rocm libamdhip64-dev libhsa-runtime-dev ||
    say "No HIP headers could be had, so ROCm is not tested. Install ROCm 5.2 or later."
