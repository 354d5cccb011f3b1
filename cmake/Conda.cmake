# Builds with the clang, libraries and old glibc of the conda-forge environment in CONDA_PREFIX, which
# need not be active.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CONDA_PREFIX)
set(CMAKE_C_COMPILER ${CONDA_PREFIX}/bin/clang)
set(CMAKE_CXX_COMPILER ${CONDA_PREFIX}/bin/clang++)
set(CMAKE_MAKE_PROGRAM ${CONDA_PREFIX}/bin/ninja CACHE FILEPATH "")
set(CMAKE_SYSROOT ${CONDA_PREFIX}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_PREFIX_PATH ${CONDA_PREFIX})
# The system's libraries are for a later glibc.
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)
set(MLIR_DIR ${CONDA_PREFIX}/lib/cmake/mlir CACHE PATH "")

# That clang's own configuration would leave the environment's path in installed binaries.
set(CMAKE_C_FLAGS_INIT --no-default-config)
set(CMAKE_CXX_FLAGS_INIT --no-default-config)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld \"-L${CONDA_PREFIX}/lib\"")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
set(CMAKE_BUILD_RPATH ${CONDA_PREFIX}/lib)
