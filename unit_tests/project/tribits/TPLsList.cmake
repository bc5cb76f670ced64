tribits_repository_define_tpls(
  MPI "${${PROJECT_NAME}_TRIBITS_DIR}/core/std_tpls/" PT
  CUDA "${${PROJECT_NAME}_TRIBITS_DIR}/core/std_tpls/" PT
  HWLOC "${CMAKE_CURRENT_LIST_DIR}/" PT)
