# One CTest test for each procedure or clause. The runner is asked for them when ctest starts.

set(MPIKINDS_GPU auto CACHE STRING "--gpu for the tests of ctest")
set(MPIKINDS_LAUNCHER "" CACHE STRING "--launcher for the tests of ctest")
set(MPIKINDS_BASELINE "" CACHE FILEPATH "--baseline for the tests of ctest")
set(MPIKINDS_PROFILE default CACHE STRING "--profile for the tests of ctest")

configure_file(${CMAKE_CURRENT_LIST_DIR}/discover_tests.cmake.in discover_tests.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/discover_tests.cmake)
