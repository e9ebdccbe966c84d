from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Sumac(CMakePackage):  # type: ignore[misc]
    """Matrix-free high-order finite elements on CPUs and GPUs: an independent implementation of the libCEED API."""

    git = Path(__file__).resolve().parents[5].as_uri()  # The clone that holds this recipe.

    license("BSD-2-Clause")
    version("main", branch="main")

    # Kernels are compiled at run time, so no variant names an architecture.
    variant("cuda", default=False, description="Build the CUDA backend")
    variant("rocm", default=False, description="Build the HIP backend")
    variant("opencl", default=False, description="Build the OpenCL backend")
    variant("shared", default=True, description="Build a shared library")
    variant("single", default=False, description="Make CeedScalar a float")

    depends_on("c", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("cuda@11.2:", when="+cuda")
    depends_on("hip@5.2:", when="+rocm")
    depends_on("opencl", when="+opencl")

    def cmake_args(self) -> list[str]:
        options = {
            "SUMAC_CUDA": "cuda",
            "SUMAC_HIP": "rocm",
            "SUMAC_OPENCL": "opencl",
            "BUILD_SHARED_LIBS": "shared",
            "SUMAC_SINGLE_PRECISION": "single",
        }
        return [
            *(self.define_from_variant(option, name) for option, name in options.items()),
            self.define("SUMAC_BUILD_TESTS", self.run_tests),
            self.define("SUMAC_PETSC", False),
            self.define("CMAKE_Fortran_COMPILER", ""),
            self.define("CMAKE_CXX_COMPILER", ""),
        ]
