# shellcheck shell=bash
unpack_headers level_zero libze-dev ||
    say "No Level Zero headers could be had, so it is not tested. Install its loader's headers."
