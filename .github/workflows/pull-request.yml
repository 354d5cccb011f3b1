# Fuzzes a pull request against its base, if its description has a line such as
#
#   Fuzz-passes: tritongpu-pipeline, tritongpu-coalesce
#
# docs/ci.md says how to adapt it.
name: Fuzz a pull request

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: fuzz-${{ github.ref }}
  cancel-in-progress: true

env:
  TARGET: triton
  CHANGE: change/bin/python
  BASE: base/bin/python
  TIME: 10m

jobs:
  fuzz:
    if: ${{ contains(github.event.pull_request.body, 'Fuzz-passes:') }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      # Without git, the checkout is an archive with no commit to name.
      - name: Install what the actions need
        run: >-
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd &&
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
      - uses: ./.github/actions/lanesmith

      # Replace this by builds of the pull request and of its base.
      - name: Install both compilers
        run: >-
          for side in change base; do python3 -m venv "$side" && "$side/bin/pip" install triton; done

      # The description is anyone's text, so it reaches the shell only as a variable.
      - name: Fuzz
        env:
          DESCRIPTION: ${{ github.event.pull_request.body }}
        run: |
          passes=$(printf '%s\n' "$DESCRIPTION" | sed -n 's/^ *Fuzz-passes://p' | tr -cs 'A-Za-z0-9._-' '\n' | grep . | paste -sd,)
          lanesmith fuzz --target "$TARGET" --python "$CHANGE" --baseline "$BASE" --time "$TIME" \
            --jobs 2 ${passes:+"--pass=$passes"}

      - name: Write the report
        if: ${{ !cancelled() }}
        run: |
          lanesmith report -o report.html >>"$GITHUB_STEP_SUMMARY"

      - name: Upload the report and the database
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: pull-request-${{ github.run_attempt }}
          path: |
            report.html
            lanesmith.db
