#!/usr/bin/env bash
# Usage, in a checkout of Triton: git bisect run /path/to/bisect.sh [--fixed] [VERDICT...]
# Builds the commit and judges case.mlir, which lies beside this script, with no GPU. Exits 0 if
# the case passes, 1 if it fails with one of the verdicts, and 125 if that cannot be told.
# --fixed swaps 0 and 1, to look for the commit that fixed it.
#   PYTHON     the interpreter to build for and to run (default: python3)
#   BUILD      the command that builds and installs (default: pip install -e .)
#   LANESMITH  the executable (default: lanesmith)
set -uo pipefail

failures="bad-access barrier-error race uninitialized wrong-result device-fault timeout"
passed=0 failed=1
if [[ ${1:-} == --fixed ]]; then
  passed=1 failed=0
  shift
fi
failures=${*:-$failures}
python=${PYTHON:-python3}
lanesmith=${LANESMITH:-lanesmith}
case_file=$(dirname -- "$0")/case.mlir

# A status above 127 ends the search, which would else skip every commit.
for program in "$python" "$lanesmith"; do
  command -v -- "$program" >/dev/null || { echo "bisect.sh: cannot find $program" >&2; exit 128; }
done
[[ -f $case_file ]] || { echo "bisect.sh: cannot find $case_file" >&2; exit 128; }

if [[ -n ${BUILD:-} ]]; then
  bash -c "$BUILD" || exit 125
else
  "$python" -m pip install --no-build-isolation -e . || exit 125
fi

verdict=$("$lanesmith" check "$case_file" --target triton --python "$python" --on sim --json |
  sed -n 's/.*"verdict":"\([a-z-]*\)".*/\1/p')
echo "bisect.sh: ${verdict:-no verdict}"
[[ $verdict == pass ]] && exit "$passed"
[[ -n $verdict && " $failures " == *" $verdict "* ]] && exit "$failed"
exit 125
