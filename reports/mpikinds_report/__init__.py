"""Tables and baselines from the result folders of mpikinds."""
