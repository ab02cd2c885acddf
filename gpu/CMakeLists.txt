if(NOT CUDA_MAJORS)
  return()
endif()
find_package(Threads REQUIRED)
set(EMULATOR_DIR ${MPIKINDS_LIBRARY_DIR}/emulated-cuda)
set(EMULATOR_DIR ${EMULATOR_DIR} PARENT_SCOPE)
# Nothing here may carry a path to the software GPU, or it would be loaded on real hardware too.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# A library of the software GPU, under the file name and soname of the vendor's.
function(add_emulator_library target file_name)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file_name}
                        LIBRARY_OUTPUT_DIRECTORY ${EMULATOR_DIR} INSTALL_RPATH "$ORIGIN")
  target_link_options(${target} PRIVATE -Wl,--enable-new-dtags)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(mpikinds ${target})
endfunction()

# Writes a weak definition of every function in some headers, which reports that it is not
# modelled. Any library then loads, and nothing is faked. The real definitions take precedence.
function(write_unmodelled output reporter pattern)
  set(names "")
  foreach(header IN LISTS ARGN)
    file(STRINGS ${header} lines REGEX "${pattern}|API_PT(DS|SZ)\\(cu")
    string(REGEX MATCHALL "${pattern}" declarations "${lines}")
    list(TRANSFORM declarations REPLACE "${pattern}" "\\1")
    string(REGEX MATCHALL "API_PT(DS|SZ)\\(cu[A-Za-z0-9_]+" per_thread "${lines}")
    list(TRANSFORM per_thread REPLACE "API_PTDS\\((.*)" "\\1_ptds")
    list(TRANSFORM per_thread REPLACE "API_PTSZ\\((.*)" "\\1_ptsz")
    list(APPEND names ${declarations} ${per_thread})
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE ".+" "UNMODELLED(\\0)")
  list(JOIN names "\n" stubs)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT "int @reporter@(const char *call);
#define UNMODELLED(name) __attribute__((weak)) int name(void) { return @reporter@(#name); }
@stubs@
")
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS emulator/core/*.c)
add_emulator_library(emulator_core libmpikinds-emulator.so.0 ${core_sources})

# The driver is as new as the newest headers.
set(majors ${CUDA_MAJORS})
list(SORT majors ORDER DESCENDING)
list(GET majors 0 newest)
set(driver_headers "")
foreach(major IN LISTS majors)
  list(APPEND driver_headers ${CUDA_${major}_INCLUDE_DIR}/cuda.h)
endforeach()
set(stubs ${CMAKE_CURRENT_BINARY_DIR}/driver_unmodelled.c)
write_unmodelled(${stubs} driver_unmodelled "CUresult CUDAAPI (cu[A-Za-z0-9_]+) ?\\(" ${driver_headers})
file(GLOB driver_sources CONFIGURE_DEPENDS emulator/cuda/driver_*.c)
add_emulator_library(emulated_driver libcuda.so.1 ${driver_sources} emulator/cuda/hookable.c ${stubs})
target_include_directories(emulated_driver SYSTEM PRIVATE ${CUDA_${newest}_INCLUDE_DIR})
target_link_libraries(emulated_driver PRIVATE emulator_core)
target_link_options(emulated_driver PRIVATE -Wl,-Bsymbolic-functions)
# Intel MPI opens the driver by this name.
add_custom_command(TARGET emulated_driver POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1 ${EMULATOR_DIR}/libcuda.so)

add_emulator_library(emulated_nvml libnvidia-ml.so.1 emulator/cuda/nvml.c)

file(GLOB runtime_sources CONFIGURE_DEPENDS emulator/cuda/runtime_*.c)
foreach(major IN LISTS CUDA_MAJORS)
  set(target emulated_runtime_${major})
  set(stubs ${CMAKE_CURRENT_BINARY_DIR}/runtime_${major}_unmodelled.c)
  set(versions ${CMAKE_CURRENT_BINARY_DIR}/runtime_${major}.map)
  write_unmodelled(${stubs} runtime_unmodelled "cudaError_t CUDARTAPI (cuda[A-Za-z0-9_]+) ?\\("
                   ${CUDA_${major}_INCLUDE_DIR}/cuda_runtime_api.h)
  file(CONFIGURE OUTPUT ${versions} CONTENT "libcudart.so.${major} { global: cuda*; __cuda*; local: *; };\n")
  add_emulator_library(${target} libcudart.so.${major} ${runtime_sources} ${stubs})
  target_include_directories(${target} SYSTEM PRIVATE ${CUDA_${major}_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE emulated_driver emulator_core)
  target_link_options(${target} PRIVATE -Wl,--version-script=${versions} -Wl,-Bsymbolic-functions)
endforeach()

list(TRANSFORM CUDA_MAJORS PREPEND emulated_runtime_ OUTPUT_VARIABLE runtimes)
add_emulator_library(emulator_preload libmpikinds-preload.so emulator/cuda/preload.c)
set_target_properties(emulator_preload PROPERTIES NO_SONAME ON)
target_link_options(emulator_preload PRIVATE -Wl,-soname,libcudart.so -Wl,--no-as-needed)
target_link_libraries(emulator_preload PRIVATE ${runtimes} emulated_driver emulated_nvml emulator_core)

# For code that uses CUDA. It is linked against the software GPU, which has the vendor's sonames,
# and finds the toolkit's runtime and the system's driver unless the software GPU is preloaded.
function(use_cuda target)
  list(GET CUDA_MAJORS 0 major)
  set(headers ${CUDA_${major}_INCLUDE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_link_libraries(${target} PRIVATE emulated_runtime_${major} emulated_driver)
  target_link_options(${target} PRIVATE -Wl,--enable-new-dtags)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH "${headers}/../lib64;${headers}/../lib")
endfunction()

add_library(backend-cuda MODULE cuda/backend.c)
set_target_properties(backend-cuda PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${MPIKINDS_LIBRARY_DIR})
use_cuda(backend-cuda)
add_dependencies(mpikinds backend-cuda)
