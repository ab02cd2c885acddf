# The driver is as new as the newest headers.
set(majors ${CUDA_MAJORS})
list(SORT majors ORDER DESCENDING)
list(GET majors 0 newest)
set(driver_headers "")
foreach(major IN LISTS majors)
  list(APPEND driver_headers ${CUDA_${major}_INCLUDE_DIR}/cuda.h)
endforeach()
set(stubs ${CMAKE_CURRENT_BINARY_DIR}/driver_unmodelled.c)
write_unmodelled(${stubs} driver_unmodelled "CUresult CUDAAPI[ \r\n]+(cu[A-Za-z0-9_]+) ?\\(" ${driver_headers})
file(GLOB driver_sources CONFIGURE_DEPENDS emulator/cuda/driver_*.c)
add_emulator_library(emulated_driver libcuda.so.1 ${driver_sources} emulator/cuda/hookable.c ${stubs})
target_include_directories(emulated_driver SYSTEM PRIVATE ${CUDA_${newest}_INCLUDE_DIR})
target_link_libraries(emulated_driver PRIVATE emulator_core)
target_link_options(emulated_driver PRIVATE -Wl,-Bsymbolic-functions)
# Intel MPI opens the driver by this name. It is no symbolic link, which a wheel would turn into a
# second driver, but an empty library that depends on the first.
add_emulator_library(emulated_driver_alias libcuda.so emulator/preload.c)
target_link_options(emulated_driver_alias PRIVATE -Wl,--no-as-needed)
target_link_libraries(emulated_driver_alias PRIVATE emulated_driver)

add_emulator_library(emulated_nvml libnvidia-ml.so.1 emulator/cuda/nvml.c)
target_link_libraries(emulated_nvml PRIVATE emulator_core)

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
add_preload_library(cuda_preload libcudart.so ${runtimes} emulated_driver emulated_nvml)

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

add_backend(cuda)
use_cuda(backend-cuda)
