tribits_package(Solver)

string(TOLOWER ${LIBRARY}_program program)
tribits_add_library(solver SOURCES "${CONSUMERS}/${program}.cpp")
target_compile_definitions(solver PRIVATE main=solve)
tribits_add_executable_and_test(program SOURCES "${CONSUMERS}/${program}.cpp" PASS_REGULAR_EXPRESSION "sum 4950|Kokkos 5")
message(STATUS "Solver sees ${Heddle_BACKENDS}, and Kokkos_ENABLE_OPENMP=${Kokkos_ENABLE_OPENMP}")

tribits_package_postprocess()
