# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. It all talks on stderr.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/lanesmith

build_packages=(
  ccache clang-22 cmake git libboost-program-options-dev libclang-rt-22-dev libgmock-dev
  libgtest-dev libmlir-22-dev libsqlite3-dev libzstd-dev lld-22 llvm-22-dev llvm-22-tools
  mlir-22-tools ninja-build python3 python3-venv zlib1g-dev
)
test_packages=(chromium-headless-shell clang-format-22 clang-tidy-22 clang-tools-22 shellcheck)
ptxas_release=13.0.88
# set_up_for_running may choose those of conda-forge.
cmake=cmake preset=default

# shellcheck source=scripts/lib/conda.sh
source "$root/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/compilers.sh
source "$root/scripts/lib/compilers.sh"

say() { printf 'lanesmith: %s\n' "$*" >&2; }

# Status 3 is lanesmith's own for "could not do the job"; 1 would read as a finding.
give_up() {
  say "$@"
  exit 3
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  command -v apt-get >/dev/null || return
  if ((EUID != 0)); then
    command -v sudo >/dev/null || return
    apt=(sudo "${apt[@]}")
  fi
  say "installing with apt-get: $*"
  # One unreachable source fails the update, though the install may not need it.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install -y --no-install-recommends "$@" >&2 </dev/null
}

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      echo "$package"
  done
}

# Whoever configured the build by hand has brought the dependencies some other way.
is_configured() { [[ -f $root/build/build.ninja || -f $root/build/Makefile ]]; }

try_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" || is_configured
}

# lack_packages ADVICE PACKAGE...
lack_packages() {
  give_up "cannot install these Debian packages:
  $(missing_packages "${@:2}" | paste -s -d ' ')
$1; see docs/building.md."
}

install_packages() {
  try_packages "$@" || lack_packages "Have them installed, or configure build/ with cmake and your own" "$@"
}

# python_environment FOLDER PIP_ARGUMENT... makes a virtual environment of $base_python, unless it
# is there. With $inherit_packages it also sees that Python's packages.
python_environment() (
  local folder=$1
  shift
  is_complete() { [[ -f $folder/complete && -x $folder/bin/python ]]; }
  # First without the lock, since the home may be read-only by now.
  is_complete && exit
  mkdir -p "$folder" && exec 9>"$folder.lock" && flock 9 || exit
  is_complete && exit
  say "installing with pip into $folder: $*"
  # Debian's Python first, since that is the one whose venv module we have installed.
  PATH=/usr/bin:$PATH "${base_python:-python3}" -m venv --clear ${inherit_packages:+--system-site-packages} "$folder" >&2 &&
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2 </dev/null &&
    touch "$folder/complete"
)

# Looks where lanesmith does (device/cuda/Ptxas.h), and fills the last of those places if need be.
provide_ptxas() {
  local place ours=$root/build/libexec/lanesmith wheel=$cache/ptxas-$ptxas_release
  [[ -n ${LANESMITH_PTXAS:-} ]] || command -v ptxas >/dev/null && return
  for place in ${CUDA_HOME:+"$CUDA_HOME/bin"} ${CUDA_PATH:+"$CUDA_PATH/bin"} /usr/local/cuda/bin; do
    [[ -x $place/ptxas ]] && return
  done
  if [[ -x $ours/ptxas ]] ||
    { python_environment "$wheel" --no-deps --only-binary :all: "nvidia-cuda-nvcc==$ptxas_release" &&
      install -D "$wheel"/lib/python*/site-packages/nvidia/cu13/bin/ptxas "$ours/ptxas"; }; then
    # For the test programs and the other builds, which do not lie beside it.
    export PATH=$PATH:$ours
  else
    say "going on without ptxas: nothing will be assembled or run on a GPU"
  fi
}

build_folder() {
  if [[ $1 == default || $1 == "$preset" ]]; then echo "$root/build"; else echo "$root/build-$1"; fi
}

# configure PRESET leaves a configured folder as it is, unless that belongs to another checkout.
configure() {
  local folder source
  [[ $1 != default ]] || set -- "$preset"
  folder=$(build_folder "$1")
  if [[ -f $folder/build.ninja || -f $folder/Makefile ]]; then
    source=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$folder/CMakeCache.txt")
    [[ $source -ef $root ]] && return
  fi
  mkdir -p "$folder"
  flock "$folder" "$cmake" -S "$root" --preset "$1" --fresh --log-level=WARNING >&2 </dev/null ||
    give_up "cannot configure $folder"
}

# build PRESET [TARGET...]
build() {
  local folder
  folder=$(build_folder "$1")
  configure "$1"
  shift
  flock --close "$folder" "$cmake" --build "$folder" --target "${@:-all}" >&2 </dev/null ||
    give_up "the build failed"
}

set_up_for_running() {
  if wants_conda; then
    use_conda
  elif ! try_packages "${build_packages[@]}"; then
    conda_tool >/dev/null || lack_packages "Have them installed, put conda or micromamba on the PATH, \
or configure build/ with cmake and your own" "${build_packages[@]}"
    say "this system does not offer all of those, so the tools come from conda-forge"
    use_conda
  fi
  provide_ptxas
}

set_up_for_testing() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  provide_ptxas
}

# run_tests PRESET
run_tests() { (cd "$root" && ctest --preset "$1" --parallel "$(nproc)"); }
