# shellcheck shell=bash
# Gets what is missing, and says so first. All but Debian's packages go into .deps/.
# Source it from the root of the checkout.

deps=$PWD/.deps
venv=$deps/python-environment
header_options=()
builder=()

say() { printf '== %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

stop() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# An environment works only at the path that it was made for.
is_made_from() { [ "$(cat "$1/.made-from" 2>/dev/null)" = "$*" ]; }
note_made_from() { echo "$*" >"$1/.made-from"; }

# from_conda NAME SPEC...: an environment in .deps/NAME. Fails if there is no conda tool.
from_conda() {
    local prefix=$deps/$1 tool
    shift
    is_made_from "$prefix" "$@" && return
    for tool in micromamba mamba conda ''; do
        [ -n "$tool" ] || return 1
        have $tool && break
    done
    say "Installing $* from conda-forge into ${prefix#"$PWD"/} with $tool"
    rm -rf "$prefix"
    quietly $tool create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" || return
    note_made_from "$prefix" "$@"
}

# from_pypi NAME SPEC...: a virtual environment in .deps/NAME.
from_pypi() {
    local prefix=$deps/$1
    shift
    is_made_from "$prefix" "$@" && return
    say "Installing $* from PyPI into ${prefix#"$PWD"/}"
    quietly "$venv/bin/python" -m venv --clear "$prefix" &&
        quietly "$prefix/bin/pip" install "$@" && note_made_from "$prefix" "$@"
}

# from_debootstrap NAME SUITE PACKAGE...: a Debian system with a compiler in .deps/NAME. Needs root.
from_debootstrap() {
    local prefix=$deps/$1 suite=$2 packages
    shift
    is_made_from "$prefix" "$@" && return
    need_tool 'have debootstrap' '' debootstrap debootstrap
    say "Installing Debian $* into ${prefix#"$PWD"/} with debootstrap"
    rm -rf --one-file-system "$prefix"
    packages=$(IFS=, && echo "gcc,libc6-dev,cmake,make,${*:2}")
    # An older debootstrap has no script of that suite's name; sid's serves for all.
    quietly debootstrap --variant=minbase --include="$packages" "$suite" "$prefix" '' sid &&
        note_made_from "$prefix" "$@"
}

# from_source: builds the chosen entry from Debian's source package, in a system of its suite that
# such entries share. It is built again only if the entry or its recipe changes. Needs root.
from_source() (
    local made_from scratch=$prefix.source
    # A second caller waits for the first, and then finds the work done.
    exec 9>"$prefix.lock" && flock 9
    made_from="$suite $source_package ${specs[*]} ${tools[*]} ${recipe[*]} $(cksum <"${recipe[0]}")"
    is_made_from "$prefix" "$made_from" && return
    from_debootstrap "debian-$suite" "$suite" || return
    [ ${#tools[@]} = 0 ] || from_conda "$package.tools" "${tools[@]}" || return
    say "Building $source_package from Debian $suite's source into ${prefix#"$PWD"/}; this takes minutes"
    rm -rf "$prefix" "$scratch"
    mkdir -p "$scratch"
    if ! "${inside[@]}" env "TOOLS=$prefix.tools" ci/lib/build-source "$scratch" "$source_package" "${specs[*]}" \
        "$PWD/${recipe[0]}" "$prefix" "${recipe[@]:1}" >"$scratch/log" 2>&1; then
        tail -n 30 "$scratch/log" >&2
        stop "cannot build $source_package; the whole log is ${scratch#"$PWD"/}/log"
    fi
    rm -rf "$scratch"
    note_made_from "$prefix" "$made_from"
)

from_debian() {
    [ "$(id -u)" = 0 ] && have apt-get || return 1
    say "Installing $* on this machine with apt-get"
    quietly apt-get update &&
        DEBIAN_FRONTEND=noninteractive quietly apt-get install --yes --no-install-recommends "$@"
}

# need_tool TEST CONDA_SPECS DEBIAN_PACKAGES WHAT: makes the command TEST succeed.
need_tool() {
    $1 && return
    local name=${2%%[=> ]*}
    # shellcheck disable=SC2086 # the lists are split on purpose
    if [ -n "$2" ] && from_conda "$name" $2; then
        PATH=$deps/$name/bin:$PATH
    else
        from_debian $3 || true
    fi
    hash -r
    $1 || stop "install $4, or micromamba so that this script can fetch it"
}

has_compiler() { have "${CC:-cc}"; }
has_cmake() { grep -qE '"string":"(3\.[2-9][0-9]|[4-9])' < <(cmake -E capabilities 2>/dev/null); }
has_python() { python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; }

need_build_tools() {
    has_compiler || from_debian gcc libc6-dev || stop "install a C compiler, such as gcc"
    need_tool has_cmake 'cmake>=3.20' cmake "CMake 3.20 or later"
}

# need_python [EXTRA]: the reports in $venv, with an optional set of further packages.
# shellcheck disable=SC2120 # most callers need no extra
need_python() {
    local stamp=$venv/.made-for-${1:-reports} wanted
    wanted="$venv $(cksum <pyproject.toml)"
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    need_tool has_python 'python>=3.10 pip' python3-venv "Python 3.10 or later with its venv module"
    say "Installing mpikinds-report${1:+ and the $1 tools} from PyPI into ${venv#"$PWD"/}"
    is_made_from "$venv" venv || { quietly python3 -m venv --clear "$venv" && note_made_from "$venv" venv; }
    MPIKINDS_REPORTS_ONLY=1 quietly "$venv/bin/pip" install --editable ".${1:+[$1]}"
    echo "$wanted" | tee "$venv/.made-for-reports" >"$stamp"
}

# unpack_headers VENDOR PACKAGE...: sets `roots`. Installing them would bring a whole compiler.
unpack_headers() {
    local folder=$deps/$1
    shift
    roots=$folder/usr
    [ -d "$roots" ] && return
    say "Unpacking Debian's $* into ${folder#"$PWD"/}"
    (
        mkdir -p "$folder" && cd "$folder" && have apt-get || exit
        [ "$(id -u)" != 0 ] || quietly apt-get update
        quietly apt-get download "$@" &&
            for archive in *.deb; do dpkg -x "$archive" . && rm "$archive"; done
    )
}

# need_headers VENDOR: if the machine lacks them, the vendor's own script gets them.
need_headers() {
    local roots=
    # shellcheck source=/dev/null
    grep -q 'headers: ' < <(cmake -P "gpu/$1/headers.cmake" 2>/dev/null) || . "gpu/$1/headers.sh"
    header_options+=("-DMPIKINDS_${1^^}_ROOTS=$roots")
}

need_all_to_build() {
    need_build_tools
    need_python
    local script
    for script in gpu/*/headers.sh; do
        need_headers "$(basename "${script%/*}")"
    done
}

# build NAME CMAKE_OPTION...: configures and builds build/NAME.
build() {
    local folder=build/$1
    shift
    # CMake keeps the MPI that it found first, so other options need a new folder.
    [ "$(cat "$folder/.options" 2>/dev/null)" = "$PWD $*" ] || rm -rf "$folder"
    say "Building $folder"
    quietly "${builder[@]}" cmake -S . -B "$folder" "${header_options[@]}" "$@" ||
        stop "cannot configure $folder"
    echo "$PWD $*" >"$folder/.options"
    quietly "${builder[@]}" cmake --build "$folder" --parallel "$(nproc)" || stop "cannot build $folder"
}

# choose_library NAME: sets the variables of an entry of the matrix; see entries.py.
# shellcheck disable=SC2034 # most are for the scripts that source this one
declare package source prefix suite source_package version label gpu baseline \
    specs recipe tools settings run_options emulated_options quick_options inside
choose_library() {
    local entry
    entry=$("$venv/bin/python" ci/lib/entries.py "$1") || exit
    eval "$entry"
}

# build_library NAME: fetches an entry's library and builds the suite for it.
build_library() {
    choose_library "$1"
    case $source in
    conda) from_conda "$package" "${specs[@]}" ||
        stop "$1 comes from conda-forge: install micromamba, mamba or conda, and check the network" ;;
    pypi) from_pypi "$package" "${specs[@]}" || stop "cannot install $1 from PyPI" ;;
    debian) from_debootstrap "$package" "$suite" "${specs[@]}" ||
        stop "cannot install $1 with debootstrap, which needs root" ;;
    source) from_source || stop "cannot get what $1 is built with, which needs root and conda" ;;
    esac
    local builder=("${inside[@]}" env "${settings[@]}") home=$prefix
    [ "$source" != debian ] || home=/usr
    # A Debian system's own headers are those that its libraries were built with.
    [ "$source" != source ] || local header_options=("${header_options[@]/=/=/usr;$prefix.tools;}")
    build "$package" "-DMPI_HOME=$home" -DMPIKINDS_WERROR="${werror:-OFF}"
}
