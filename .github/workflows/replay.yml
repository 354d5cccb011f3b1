# Replays the regression cases on each pull request. docs/ci.md says how to adapt it.
name: Replay

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: replay-${{ github.ref }}
  cancel-in-progress: true

env:
  TARGET: reference
  CASES: corpus/cases

jobs:
  replay:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      # Without git, the checkout is an archive with no commit to name.
      - name: Install what the actions need
        run: >-
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd &&
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
      - uses: ./.github/actions/lanesmith

      # With --strict, the change that fixes a known bug must also take out its expectation.
      - name: Replay the cases
        run: |
          lanesmith replay "$CASES" --target "$TARGET" --strict --junit replay.xml

      - name: Upload the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: replay
          path: replay.xml
