#!/bin/bash
# Tests an MPI with its ranks on one GPU, on the GPUs of one node, and on two nodes.
# If the time runs out, submit it again: each run carries on where it stopped.
#SBATCH --job-name=mpikinds
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=02:00:00

mpikinds=${MPIKINDS:-build/bin/mpikinds}
results=${RESULTS:-results} # on a file system that every node sees
gpu=${GPU:-cuda}            # or rocm
srun="srun ${SRUN_OPTIONS:---mpi=pmix}"

# Slurm signals this shell too. It must wait for the runner, which then saves its state.
trap 'exit 143' TERM

measure() {
    "$mpikinds" run --resume -o "$results/$1" --gpu "$gpu" --launcher "$2"
    status=$?
    [ $status -le 1 ] || exit $status # 1 means that cases failed, which is a result
}

# A rank takes the visible GPU whose number is its local rank.
measure one-gpu "$srun --nodes=1 -n {np} env CUDA_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=0 {exe}"
measure one-host "$srun --nodes=1"
measure two-hosts "$srun --distribution=cyclic --nodes=2"
