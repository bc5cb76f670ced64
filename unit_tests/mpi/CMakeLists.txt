# The tests that run under MPI's launcher.

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(heddle_mpi_tests main.cpp ${sources})
set_target_properties(heddle_mpi_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_CODE_BEFORE_INCLUDE
                                                  "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_include_directories(heddle_mpi_tests PRIVATE ..)
target_link_libraries(heddle_mpi_tests PRIVATE Heddle::heddle GTest::gtest)
heddle_enable_warnings(heddle_mpi_tests)
foreach(ranks 1 2 3 4)
  heddle_add_mpi_test(mpi.ranks_${ranks} ${ranks} COMMAND heddle_mpi_tests)
endforeach()
if(Heddle_ENABLE_CHECK) # Its memory is the host's underneath, so MPI can stand in for one that reaches a device.
  heddle_add_mpi_test(mpi.gpu_aware 2 COMMAND heddle_mpi_tests --gtest_filter=-WrongSize.*
                      ENVIRONMENT HEDDLE_MPI_GPU_AWARE=1)
endif()

add_executable(heddle_mpi_endings endings.cpp)
target_link_libraries(heddle_mpi_endings PRIVATE Heddle::heddle)
heddle_enable_warnings(heddle_mpi_endings)
function(heddle_add_mpi_ending ending ranks message)
  heddle_add_mpi_test(mpi.ending_${ending} ${ranks} COMMAND heddle_mpi_endings ${ending}
                      PROPERTIES PASS_REGULAR_EXPRESSION "${message}" SKIP_REGULAR_EXPRESSION "there is no GPU")
endfunction()
heddle_add_mpi_ending(before 1 "caught heddle: mpi::send of .halo. .4.: MPI is not initialised")
heddle_add_mpi_ending(after 1 "caught heddle: mpi::send of .halo. .4.: MPI_Finalize has already")
set(too_long "heddle: mpi::irecv into .halo.*has (20 bytes .5|more than 16 bytes .4) elements.*has 16 bytes")
heddle_add_mpi_ending(thrown 2 "caught ${too_long}")
heddle_add_mpi_ending(dropped 2 "${too_long}")
