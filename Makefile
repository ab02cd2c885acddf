# A front on CMake and on the scripts in ci/, which install what is missing.

.PHONY: table test lint format benchmark clean

# make table [MPI_HOME=PREFIX] [PROFILE=quick|default|full] [GPU=auto|cuda|...] [LAUNCHER='srun']
table:
	@ci/table

test:
	@ci/test

lint:
	@ci/lint

format:
	@ci/lint --fix

benchmark:
	@ci/benchmark

# Keeps results/ and the libraries in .deps/.
clean:
	rm -rf build
