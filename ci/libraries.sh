# The MPI configurations that the project tests. To add one, add a branch here.
#
#   package    the folder's name in .deps/ and in build/
#   specs      the conda-forge packages
#   settings   the environment of a run
#   run_options   for mpikinds run, in make table and make test
choose_library() {
    settings=() run_options=()
    case $1 in
    openmpi-5-ob1 | openmpi-5-ucx)
        package=openmpi-5 specs=(openmpi=5.0.11 ucx=1.22)
        settings=(OMPI_MCA_opal_cuda_support=1)
        ;;&
    openmpi-5-ob1)
        # Open MPI's own transports. Probing libfabric and hooking UCX's allocators would add 1.4 s
        # to each launch, and neither carries any data here.
        settings+=(OMPI_MCA_pml=ob1 'OMPI_MCA_osc=^ucx' 'OMPI_MCA_btl=^ofi,uct' UCX_MEM_EVENTS=no)
        ;;
    openmpi-5-ucx)
        settings+=(OMPI_MCA_pml=ucx OMPI_MCA_osc=ucx 'OMPI_MCA_btl=^ofi,uct'
            OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any)
        ;;
    openmpi-4)
        package=openmpi-4 specs=(openmpi=4.1.6)
        settings=(OMPI_MCA_opal_cuda_support=1)
        ;;
    mpich-5)
        package=mpich-5 specs=(mpich=5.0.2)
        # It has no GPU support and its ranks spin, so a default run would mostly wait for hangs.
        run_options=(--profile quick --timeout 2)
        ;;
    mvapich-4)
        # Later builds have no CUDA.
        package=mvapich-4 specs=(mvapich=4.1=shs_cuda_h2427944_3)
        ;;
    *)
        echo "no library is called '$1'; see ci/libraries.sh" >&2
        exit 2
        ;;
    esac
}
