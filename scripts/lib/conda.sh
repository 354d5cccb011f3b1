# shellcheck shell=bash
# Tools from conda-forge, for those with no root or whose system lacks LLVM 22. setup.sh reads this.

# MLIR 22 does not resolve there. The sysroot sets the oldest glibc that the binaries run on.
conda_packages=(
  {clangxx,compiler-rt,lld,llvmdev,mlir}"=21.1.8" "sysroot_linux-64=2.28" "python=3.12"
  cmake libboost-devel libsqlite ninja zlib zstd
)

# Prints the first that there is. An activated shell has only a function by the usual name.
conda_tool() {
  local name
  for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P -- "$name" && return
  done
  return 1
}

# conda_environment FOLDER PACKAGE... makes one, unless it is there.
conda_environment() (
  local folder=$1 tool
  shift
  [[ -f $folder/complete ]] && exit
  tool=$(conda_tool) || { say "there is no conda, mamba or micromamba"; exit 1; }
  mkdir -p "${folder%/*}" && exec 9>"$folder.lock" && flock 9 || exit
  [[ -f $folder/complete ]] && exit
  say "installing with ${tool##*/} into $folder: $*"
  rm -rf -- "$folder"
  "$tool" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" \
    >&2 </dev/null && touch "$folder/complete"
)

# Whether to leave apt-get untried. A build keeps the tools that it started with, and nobody is
# asked for a password who can do without.
wants_conda() {
  if is_configured; then
    grep -q '^CONDA_PREFIX:' "${root:?}/build/CMakeCache.txt"
  else
    [[ ${LANESMITH_TOOLS:-} == conda ]] || {
      ((EUID != 0)) && [[ -n $(missing_packages "${build_packages[@]:?}") ]] && conda_tool >/dev/null
    }
  fi
}

# Prints the environment that has the tools.
conda_tools() {
  local prefix
  prefix=${cache:?}/tools-$(cksum <<<"${conda_packages[*]}" | cut -d ' ' -f 1)
  conda_environment "$prefix" "${conda_packages[@]}" && echo "$prefix"
}

# shellcheck disable=SC2034  # setup.sh uses these.
use_conda() {
  local prefix
  prefix=$(conda_tools) || give_up "cannot install the tools from conda-forge"
  export LANESMITH_CONDA_PREFIX=$prefix
  cmake=$prefix/bin/cmake preset=conda base_python=$prefix/bin/python3
}
