# LIBRARY is Heddle or Kokkos.
tribits_repository_define_packages(
  ${LIBRARY} packages/library PT
  Solver packages/solver PT)
