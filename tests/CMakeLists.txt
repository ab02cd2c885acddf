# The suite's own tests, label "self". Those that drive the runner and the reports are in pytest.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_self_test name)
  add_executable(${name} ${ARGN} expect.c)
  add_test(NAME self/${name} COMMAND ${name})
  set_tests_properties(self/${name} PROPERTIES LABELS self)
endfunction()

add_self_test(protocol unit/protocol.c)
add_self_test(policy unit/policy.c unit/policy_model.c)
add_self_test(explanations unit/explanations.c)
add_self_test(capacity unit/capacity.c)
add_self_test(json unit/json.c)
add_self_test(privacy unit/privacy.c)
add_self_test(grammar unit/grammar.c unit/grammar_laws.c)
add_self_test(history unit/history.c ../rma/history.c)
add_self_test(covering unit/covering.c ../cases/covering.c)
add_self_test(oracle unit/oracle.c ../cases/element.c ../cases/element_table.c)
foreach(name protocol policy explanations capacity json privacy grammar history covering oracle)
  target_link_libraries(${name} PRIVATE runner)
endforeach()
target_link_libraries(oracle PRIVATE MPI::MPI_C)

add_self_test(kernels emulator/kernels/refusals.c emulator/kernels/yaksa_model.c)
add_executable(compare-kernels emulator/kernels/compare.c)
foreach(name kernels compare-kernels)
  target_link_libraries(${name} PRIVATE emulator_core)
endforeach()

# A vendor's contract tests hold for its hardware too, and the others only for the software GPU.
foreach(vendor IN LISTS BUILT_VENDORS)
  foreach(kind contract emulation)
    file(GLOB sources CONFIGURE_DEPENDS emulator/${vendor}/${kind}*.c)
    add_self_test(${vendor}-${kind} ${sources})
    cmake_language(CALL use_${vendor} ${vendor}-${kind})
    target_link_libraries(${vendor}-${kind} PRIVATE ${CMAKE_DL_LIBS} pthread)
    set_tests_properties(self/${vendor}-${kind} PROPERTIES
                         ENVIRONMENT LD_LIBRARY_PATH=${MPIKINDS_LIBRARY_DIR}/emulated-${vendor})
  endforeach()
endforeach()
if(CUDA_MAJORS)
  # An MPI that is linked to the driver needs one to load.
  set_tests_properties(self/oracle PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=${MPIKINDS_LIBRARY_DIR}/emulated-cuda:$ENV{LD_LIBRARY_PATH})
endif()

# Not linked to MPI, as it is preloaded into the runner and the launcher too.
add_library(planted MODULE faults/outcomes.c faults/dimensions.c faults/atomics.c
            faults/surroundings.c)
target_include_directories(planted SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS} ${MPI_C_HEADER_DIR})
target_link_libraries(planted PRIVATE ${CMAKE_DL_LIBS})
# It relies on MPICH's handles, so it is built only on request.
add_library(planted-kinds MODULE EXCLUDE_FROM_ALL faults/kind_keys.c)
target_include_directories(planted-kinds SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS} ${MPI_C_HEADER_DIR})
target_link_libraries(planted-kinds PRIVATE common ${CMAKE_DL_LIBS})

# Not built by default; this is how clang-tidy learns their flags.
file(GLOB findings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/findings/*.c)
add_library(findings OBJECT EXCLUDE_FROM_ALL ${findings} fuzz/grammar.c fuzz/kernels.c)
target_link_libraries(findings PRIVATE MPI::MPI_C)
if(CUDA_MAJORS)
  use_cuda(findings)
endif()
