# Finds CUDA headers, at most one set for each major version. Nothing else of the toolkit is needed.
# Sets CUDA_MAJORS, the backend's version first, and CUDA_<major>_INCLUDE_DIR.

cmake_policy(VERSION 3.20) # ci/lib/setup.sh also runs this file as a script

set(MPIKINDS_CUDA_ROOTS "" CACHE STRING "Prefixes with CUDA headers, looked at before the usual ones")
option(MPIKINDS_CUDA "Build the CUDA backend and the software GPU if there are headers" ON)

find_program(MPIKINDS_NVCC nvcc)
mark_as_advanced(MPIKINDS_NVCC)
set(nvcc_root "")
if(MPIKINDS_NVCC)
  get_filename_component(nvcc_root "${MPIKINDS_NVCC}/../.." ABSOLUTE)
endif()

set(CUDA_MAJORS "")
# Headers in the MPI's own prefix come first, as applications use the CUDA that their MPI uses.
foreach(root IN ITEMS ${MPI_HOME} ${MPIKINDS_CUDA_ROOTS} ${CUDAToolkit_ROOT} $ENV{CUDAToolkit_ROOT}
                      $ENV{CUDA_HOME} $ENV{CUDA_PATH} ${nvcc_root} /usr/local/cuda /usr)
  file(GLOB folders ${root}/include ${root}/targets/*/include)
  foreach(folder IN LISTS folders)
    if(NOT (MPIKINDS_CUDA AND EXISTS ${folder}/cuda.h AND EXISTS ${folder}/cuda_runtime_api.h
            AND EXISTS ${folder}/crt/host_defines.h))
      continue()
    endif()
    file(STRINGS ${folder}/cuda.h line REGEX "^#define CUDA_VERSION ")
    string(REGEX MATCH "[0-9]+" version "${line}")
    math(EXPR major "${version} / 1000")
    if(version GREATER_EQUAL 12010 AND major LESS_EQUAL 13 AND NOT major IN_LIST CUDA_MAJORS)
      list(APPEND CUDA_MAJORS ${major})
      set(CUDA_${major}_INCLUDE_DIR ${folder})
      message(STATUS "CUDA ${major} headers: ${folder}")
    endif()
  endforeach()
endforeach()

if(CUDA_MAJORS)
  list(APPEND BUILT_VENDORS cuda)
else()
  message(STATUS "No headers of CUDA 12.1 to 13 were found, so the CUDA backend and the software "
                 "GPU are left out. Name a toolkit with -DMPIKINDS_CUDA_ROOTS=PREFIX.")
endif()
