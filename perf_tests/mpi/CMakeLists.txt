# What messages cost beside plain MPI. It needs no Google Benchmark, so the MPI tests run it too.

add_executable(heddle_mpi_cost cost.cpp)
target_link_libraries(heddle_mpi_cost PRIVATE Heddle::heddle)
heddle_enable_warnings(heddle_mpi_cost)
if(Heddle_ENABLE_TESTS AND NOT heddle_device_backend)
  heddle_add_mpi_test(mpi.cost 2 COMMAND heddle_mpi_cost --quick)
endif()
