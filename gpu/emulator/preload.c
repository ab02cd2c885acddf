/*
 * The one library that ranks preload. It defines no vendor's function, and only depends on the
 * fronts. They are thus loaded before an MPI's RPATH can find the vendor's, and yet come after the
 * MPI in the search order, as the vendor's do. MPICH relies on that: it defines cudaFree, to drop
 * its IPC handles, and then calls that of "libcudart.so", which is why that is this library's
 * soname.
 */
const char mpikinds_preload[] = "the software GPU";
