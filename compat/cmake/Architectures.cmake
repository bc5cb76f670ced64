# Kokkos' names for processors, and the compiler flag for each.

set(heddle_kokkos_processors
    SNB=-march=sandybridge
    HSW=-march=haswell
    BDW=-march=broadwell
    SKL=-march=skylake
    SKX=-march=skylake-avx512
    ICL=-march=icelake-client
    ICX=-march=icelake-server
    SPR=-march=sapphirerapids
    KNL=-march=knl
    AMDAVX=-march=bdver1
    ZEN=-march=znver1
    ZEN2=-march=znver2
    ZEN3=-march=znver3
    ZEN4=-march=znver4
    ZEN5=-march=znver5
    ARMV80=-march=armv8-a
    ARMV81=-march=armv8.1-a
    ARMV84=-march=armv8.4-a
    ARMV84_SVE=-march=armv8.4-a+sve
    ARMV8_THUNDERX=-mcpu=thunderx
    ARMV8_THUNDERX2=-mcpu=thunderx2t99
    A64FX=-mcpu=a64fx
    ARMV9_GRACE=-mcpu=neoverse-v2
    POWER8=-mcpu=power8
    POWER9=-mcpu=power9
    RISCV_SG2042=-march=rv64imafdc
    RISCV_RVA22V=-march=rv64imafdcv_zba_zbb_zbs
    RISCV_U74MC=-march=rv64imafdc_zicsr_zifencei)

set(heddle_kokkos_gpu_families "KEPLER|MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL")
set(heddle_kokkos_gpus VOLTA70 VOLTA72 TURING75 AMPERE80 AMPERE86 AMPERE87 ADA89 HOPPER90 BLACKWELL100 BLACKWELL103
                       BLACKWELL120 BLACKWELL121)

# Passes the processor that Kokkos_ARCH_<NAME> selects on to Heddle's options, and sets heddle_kokkos_arch to NAME.
# A GPU's name ends in its compute capability, and takes the place of CMAKE_CUDA_ARCHITECTURES.
function(heddle_kokkos_read_architecture)
  get_cmake_property(settings VARIABLES)
  list(FILTER settings INCLUDE REGEX "^Kokkos_ARCH_[A-Z0-9_]+$")
  list(REMOVE_DUPLICATES settings)

  set(chosen "")
  set(gpus "")
  foreach(setting IN LISTS settings)
    if(NOT ${setting})
      continue()
    endif()
    string(REPLACE "Kokkos_ARCH_" "" name ${setting})
    if(name STREQUAL "NATIVE")
      set(Heddle_ENABLE_NATIVE_ARCH ON PARENT_SCOPE)
      list(APPEND chosen ${name})
    elseif(";${heddle_kokkos_processors}" MATCHES ";${name}=([^;]+)")
      set(Heddle_ARCH_FLAGS "${CMAKE_MATCH_1}" PARENT_SCOPE)
      list(APPEND chosen ${name})
    elseif(name MATCHES "^(${heddle_kokkos_gpu_families})([0-9]+)$")
      list(APPEND gpus ${CMAKE_MATCH_2})
    else()
      message(WARNING "${setting} has no effect: it names no processor or GPU that Heddle knows")
    endif()
  endforeach()

  list(LENGTH chosen count)
  if(count GREATER 1)
    list(JOIN chosen " and Kokkos_ARCH_" names)
    message(FATAL_ERROR "Kokkos_ARCH_${names} are on together; choose one host processor")
  endif()
  if(gpus)
    set(CMAKE_CUDA_ARCHITECTURES ${gpus} PARENT_SCOPE)
  endif()
  set(heddle_kokkos_arch "${chosen}" PARENT_SCOPE)
endfunction()
