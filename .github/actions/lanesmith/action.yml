name: Build lanesmith
description: Builds lanesmith and puts it on the PATH. The job runs on Debian 12.
runs:
  using: composite
  steps:
    - uses: actions/cache@v5
      with:
        path: ~/.cache/ccache
        key: lanesmith-objects-${{ github.sha }}
        restore-keys: lanesmith-objects-
    - shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        scripts/run --version
        echo "$PWD/build/bin" >>"$GITHUB_PATH"
