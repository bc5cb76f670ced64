repo:
  namespace: heddle_as_kokkos
  api: v2.0
