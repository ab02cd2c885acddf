"""mpi4py tests on GPU memory that skip exactly when the installed MPI lacks the support.

A failure then points at mpi4py, or at this code, and not at the MPI. Measure the MPI once:

    mpikinds run 'api/MPI_Allreduce/*' 'api/MPI_Iallreduce/*' -o results
    MPIKINDS_RESULTS=results mpiexec -n 2 pytest test_with_mpi4py.py
"""

import ctypes
import os

import pytest
from mpi4py import MPI

from mpikinds_report import Support

support = Support.from_results(os.environ["MPIKINDS_RESULTS"])
cuda = ctypes.CDLL(os.environ.get("CUDA_RUNTIME", "libcudart.so"))  # or use CuPy
SIZE = ctypes.c_size_t(ctypes.sizeof(ctypes.c_int))
ANY_DIRECTION = 4


def needs(procedure, **where):
    answer = support.query(procedure, "cuda:device", **where)
    return pytest.mark.skipif(answer.lacks_support, reason=f"{procedure} on cuda:device: {answer}")


def device_int(value):
    address = ctypes.c_void_p()
    assert cuda.cudaMalloc(ctypes.byref(address), SIZE) == 0
    assert cuda.cudaMemcpy(address, ctypes.byref(ctypes.c_int(value)), SIZE, ANY_DIRECTION) == 0
    assert cuda.cudaDeviceSynchronize() == 0
    return [MPI.buffer.fromaddress(address.value, SIZE.value), MPI.INT]


def value_of(message):
    value = ctypes.c_int()
    address = ctypes.c_void_p(message[0].address)
    assert cuda.cudaMemcpy(ctypes.byref(value), address, SIZE, ANY_DIRECTION) == 0
    return value.value


@needs("MPI_Allreduce", op="sum", datatype="int", count=1)
def test_allreduce():
    total = device_int(0)
    MPI.COMM_WORLD.Allreduce(device_int(3), total, MPI.SUM)
    assert value_of(total) == 3 * MPI.COMM_WORLD.size


@needs("MPI_Iallreduce", op="sum", datatype="int", count=1)
def test_iallreduce():
    total = device_int(0)
    MPI.COMM_WORLD.Iallreduce(device_int(3), total, MPI.SUM).Wait()
    assert value_of(total) == 3 * MPI.COMM_WORLD.size
