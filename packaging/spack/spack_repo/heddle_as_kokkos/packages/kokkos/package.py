"""Heddle under the name `kokkos`. This repository must be listed before the built-in one, and beside Heddle's."""

from spack.package import conflicts, variant, version

try:
    from spack_repo.heddle.packages.heddle.package import HeddleBase
except ImportError:  # Spack before 1.0
    from spack.pkg.heddle.heddle import HeddleBase

# Variants that other recipes ask of Kokkos. Heddle always has the feature, or does not need it.
WITHOUT_EFFECT = "pic wrapper cuda_lambda cuda_constexpr aggressive_vectorization deprecated_code tuning"
# Variants that Heddle lacks. They exist so that a recipe can ask for them to be off.
LACKING = "rocm sycl threads hpx openacc openmptarget cuda_uvm"


class Kokkos(HeddleBase):
    """Heddle, standing in for Kokkos. A version is the one that Heddle reports to find_package(Kokkos)."""

    for _number in ("5.2.1", "5.1.1", "5.0.2", "4.7.04", "4.6.02", "4.6.01", "4.5.01", "4.4.01", "4.3.01"):
        version(_number, branch="main")

    # A program written for a serial Kokkos need not be safe on threads.
    variant("openmp", default=False, description="The OpenMP back end")
    variant("debug", default=False, description="Check KOKKOS_ASSERT")
    variant("cxxstd", default="20", values=("17", "20"), multi=False, description="Heddle's users always get C++20")

    for _name in WITHOUT_EFFECT.split():
        variant(_name, default=False, description="Accepted, without effect")
    for _name in LACKING.split():
        variant(_name, default=False, description="Not supported")
        conflicts(f"+{_name}", msg=f"Heddle does not support {_name}")

    def cmake_args(self) -> list[str]:
        reported = self.define("Heddle_KOKKOS_VERSION", str(self.version))
        return [*super().cmake_args(), reported, self.define_from_variant("Kokkos_ENABLE_DEBUG", "debug")]
