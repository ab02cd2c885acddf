# Finds the headers of HIP and HSA. Nothing else of ROCm is needed.
# Sets HIP_MAJOR and HIP_INCLUDE_DIR.

cmake_policy(VERSION 3.20) # ci/lib/setup.sh also runs this file as a script

set(MPIKINDS_ROCM_ROOTS "" CACHE STRING "Prefixes with HIP and HSA headers, looked at before the usual ones")
option(MPIKINDS_ROCM "Build the ROCm backend and its software GPU if there are headers" ON)

set(HIP_MAJOR "")
foreach(root IN ITEMS ${MPI_HOME} ${MPIKINDS_ROCM_ROOTS} $ENV{ROCM_PATH} $ENV{HIP_PATH} /opt/rocm /usr)
  set(folder ${root}/include)
  if(MPIKINDS_ROCM AND EXISTS ${folder}/hip/hip_runtime_api.h AND EXISTS ${folder}/hip/hip_version.h
     AND EXISTS ${folder}/hsa/hsa_ext_amd.h)
    file(STRINGS ${folder}/hip/hip_version.h line REGEX "^#define HIP_VERSION_MAJOR ")
    string(REGEX MATCH "[0-9]+" major "${line}")
    if(major GREATER_EQUAL 5)
      set(HIP_MAJOR ${major})
      set(HIP_INCLUDE_DIR ${folder})
      message(STATUS "HIP ${major} headers: ${folder}")
      break()
    endif()
  endif()
endforeach()

if(HIP_MAJOR)
  list(APPEND BUILT_VENDORS rocm)
else()
  message(STATUS "No headers of HIP 5 or later and HSA were found, so the ROCm backend and its "
                 "software GPU are left out. Name a prefix with -DMPIKINDS_ROCM_ROOTS=PREFIX.")
endif()
