# Finds the headers of Level Zero. Nothing else of oneAPI is needed. Sets LEVEL_ZERO_INCLUDE_DIR.

cmake_policy(VERSION 3.20) # ci/lib/setup.sh also runs this file as a script

set(MPIKINDS_LEVEL_ZERO_ROOTS "" CACHE STRING "Prefixes with Level Zero headers, looked at before the usual ones")
option(MPIKINDS_LEVEL_ZERO "Build the Level Zero backend and its software GPU if there are headers" ON)

foreach(root IN ITEMS ${MPI_HOME} ${MPIKINDS_LEVEL_ZERO_ROOTS} /usr/local /usr)
  if(MPIKINDS_LEVEL_ZERO AND EXISTS ${root}/include/level_zero/ze_api.h)
    set(LEVEL_ZERO_INCLUDE_DIR ${root}/include)
    list(APPEND BUILT_VENDORS level_zero)
    message(STATUS "Level Zero headers: ${root}/include")
    return()
  endif()
endforeach()
message(STATUS "No headers of Level Zero were found, so its backend and its software GPU are left "
               "out. Name a prefix with -DMPIKINDS_LEVEL_ZERO_ROOTS=PREFIX.")
