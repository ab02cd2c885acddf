#!/bin/bash
# Tests an MPI with its ranks on one GPU, on the GPUs of one node, and on two nodes.
# If the time runs out, submit it again: each run carries on where it stopped.
#
# The runner starts as many job steps at once as fit the allocation; JOBS=N overrides that. To spread
# the runs over several allocations, submit an array that counts from 1, and merge its shards:
#
#     sbatch --array=1-8 mpikinds.sbatch
#     mpikinds-report merge results/one-host-* -o results/one-host
#SBATCH --job-name=mpikinds
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=4
#SBATCH --gpus-per-node=4
#SBATCH --time=02:00:00

mpikinds=${MPIKINDS:-build/bin/mpikinds}
results=${RESULTS:-results} # on a file system that every node sees
gpu=${GPU:-cuda}            # or rocm
srun="srun ${SRUN_OPTIONS:---mpi=pmix}"

# Slurm signals this shell too. It must wait for the runner, which then saves its state.
trap 'exit 143' TERM

measure() {
    local task=$SLURM_ARRAY_TASK_ID
    "$mpikinds" run --resume -o "$results/$1${task:+-$task}" --gpu "$gpu" --launcher "$2" \
        ${JOBS:+--jobs "$JOBS"} ${task:+--shard "$task/$SLURM_ARRAY_TASK_COUNT"}
    status=$?
    [ $status -le 1 ] || exit $status # 1 means that cases failed, which is a result
}

# A rank takes the visible GPU whose number is its local rank.
measure one-gpu "$srun --nodes=1 -n {np} env CUDA_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=0 {exe}"
measure one-host "$srun --nodes=1"
measure two-hosts "$srun --distribution=cyclic --nodes=2"
