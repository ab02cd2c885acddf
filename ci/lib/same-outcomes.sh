# shellcheck shell=bash
# For ci/slurm and ci/two-hosts, which run some cases into $work/elsewhere. Source it after setup.sh.
declare work venv

# Each suite, files, a crash and a trapped access, on one to four ranks. They leave out what
# depends on where the ranks are: shared windows, readings, and the launcher's own option.
cases=('api/MPI_Allreduce/system/int,sum,*' 'api/MPI_File_write_at_all/system/*'
    'api/MPI_Pack_external/mpi:alloc_mem/*' 'api/MPI_Send/cuda:device/int,n=1,np=2'
    'kinds/SYN-2/*from=session*' 'kinds/OBJ-3/*second-session,object=MPI_Comm*'
    'rma/basics/system/fence_completes,*=create' 'rma/contention/system/*np=2,window=dynamic'
    --gpu emulated-cuda)

prepare_comparison() {
    [ "$(id -u)" = 0 ] || stop "this needs root"
    need_all_to_build
    build_library mpich-5
    rm -rf "$work"
    mkdir -p "$work"
}

# compare_with_local_run FOLDER...: each in $work.
compare_with_local_run() {
    local folder
    ci/with mpich-5 build/mpich-5/bin/mpikinds run "${cases[@]}" -o "$work/local" >/dev/null || [ $? = 1 ]
    for folder; do
        "$venv/bin/mpikinds-report" diff "$work/local" "$work/$folder" -o "$work/diff.md" || true
        cat "$work/diff.md"
        if ! grep -q 'cases agree (100%)' <(grep -v GPU "$work/diff.md") ||
            ! grep -q '^- 0 cases ran in at most' "$work/diff.md"; then
            stop "the outcomes in $work/$folder are not those of a local run"
        fi
    done
}
