# shellcheck shell=bash
# The environments that hold the compilers under test. setup.sh reads this, and has the functions
# that it uses.

# What scripts/run installs when there is none. The tests pin releases of their own.
triton_release=3.9.0
tvm_release=0.27.0.post1
jax_release=0.12.1
tilelang_release=0.1.16
torch_release=2.14.1
jax_release_before_python_3_12=0.10.2

declare -A tvm_ffi_release=([0.26.0]=0.1.13.post3 [0.27.0]=0.1.14.post1 [0.27.0.post1]=0.1.14.post1)
nvrtc_wheels=(
  cuda-bindings==13.0.3 cuda-pathfinder==1.10.2 nvidia-cuda-cccl==13.0.85 nvidia-cuda-crt==13.0.88
  nvidia-cuda-nvrtc==13.0.88 nvidia-cuda-runtime==13.0.96
)

# Prints a Python of 3.12 or later, from conda-forge if the system has none.
recent_python() {
  local name ours=${cache:?}/python-3.12
  for name in "${base_python:-python3}" python3.12 python3.13 python3.14 "$ours/bin/python"; do
    "$name" -c 'import ensurepip, sys; assert sys.version_info >= (3, 12); print(sys.executable)' \
      2>/dev/null && return
  done
  conda_environment "$ours" python=3.12 && echo "$ours/bin/python"
}

# PACKAGE_python RELEASE prints the interpreter of an environment with that wheel.
triton_python() {
  python_environment "$cache/triton-$1" --only-binary :all: "triton==$1" &&
    echo "$cache/triton-$1/bin/python"
}

# beside_torch FOLDER PACKAGE... makes an environment that also has PyTorch and pytest. PyPI's PyTorch
# would bring gigabytes of CUDA, and its own Triton.
beside_torch() {
  local torch=$cache/torch-$torch_release
  conda_environment "$torch" "pytorch-cpu=$torch_release" numpy pip pytest pytest-xdist &&
    base_python=$torch/bin/python inherit_packages=1 python_environment "$1" --only-binary :all: "${@:2}"
}

torch_triton_python() {
  beside_torch "$cache/torch_triton-$1" "triton==$1" && echo "$cache/torch_triton-$1/bin/python"
}

# With no conda, its NVRTC is the one that PyPI's PyTorch asks for.
tilelang_python() {
  if conda_tool >/dev/null; then
    beside_torch "$cache/tilelang-$1" "tilelang==$1" "${nvrtc_wheels[@]}"
  else
    python_environment "$cache/tilelang-$1" --only-binary :all: "tilelang==$1" "${nvrtc_wheels[@]%%==*}"
  fi && echo "$cache/tilelang-$1/bin/python"
}

tvm_python() {
  python_environment "$cache/tvm-$1" --only-binary :all: "apache-tvm==$1" \
    "apache-tvm-ffi==${tvm_ffi_release[$1]}" "${nvrtc_wheels[@]}" && echo "$cache/tvm-$1/bin/python"
}

# With its CUDA plugin, ptxas, nvlink and libdevice. To run a kernel on a GPU, JAX needs more.
jax_python() {
  local base=${base_python:-python3}
  [[ $1 == "$jax_release_before_python_3_12" ]] || base=$(recent_python) || return
  base_python=$base python_environment "$cache/jax-$1" --only-binary :all: absl-py \
    {jax,jaxlib,jax-cuda13-plugin}=="$1" nvidia-{cuda-nvcc,nvvm}==13.0.88 &&
    echo "$cache/jax-$1/bin/python"
}

# provide_for_testing PACKAGE RELEASE... installs them where tests/targets looks.
provide_for_testing() {
  local release
  for release in "${@:2}"; do "$1_python" "$release" >/dev/null || return; done
  export LANESMITH_WHEELS=$cache
}

# provide_compiler TARGET MODULE RELEASE ARGUMENT... gives lanesmith a compiler, if its arguments ask
# for it and python3 lacks MODULE. `doctor` only sees one that an earlier run installed.
provide_compiler() {
  local target=$1 module=$2 release=$3 arguments=" ${*:4} " python
  local variable=LANESMITH_${1^^}_PYTHON package=${2%%.*}
  [[ $arguments == *" --target"[\ =]"$target "* || $4 == doctor ]] || return 0
  [[ $arguments == *" --python"[\ =]* || $arguments == *" --help "* ]] && return
  [[ -n ${!variable:-}${LANESMITH_PYTHON:-} ]] || python3 -c "import $module" 2>/dev/null && return
  if [[ $4 == doctor ]]; then
    [[ $package != jax || -f $cache/jax-$release/complete ]] || release=$jax_release_before_python_3_12
    [[ -f $cache/$package-$release/complete ]] || return 0
  elif [[ $package == jax ]] && ! recent_python >/dev/null; then
    release=$jax_release_before_python_3_12
    say "later releases of JAX than $release need Python 3.12, or conda or micromamba to install it"
  fi
  python=$("${package}_python" "$release") || give_up "cannot install $package $release"
  export "$variable=$python"
}

# provide_compilers ARGUMENT...
provide_compilers() {
  provide_compiler triton triton.language "$triton_release" "$@"
  provide_compiler tvm tvm.s_tir "$tvm_release" "$@"
  provide_compiler mosaic jax.experimental.pallas.mosaic_gpu "$jax_release" "$@"
  provide_compiler tilelang tilelang "$tilelang_release" "$@"
}
