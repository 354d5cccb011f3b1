# A campaign each night, which goes on from the findings and the corpus of the last. docs/ci.md says
# how to adapt it.
name: Nightly campaign

on:
  schedule:
    - cron: "23 0 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two at once would each save a database without the other's findings.
concurrency:
  group: nightly-campaign

env:
  TARGET: reference
  CASES: corpus/cases
  # A hosted runner ends a job after six hours, and the build and the report need their share.
  TIME: 4.5h

jobs:
  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/lanesmith

      - name: Restore the database and the corpus
        uses: actions/cache/restore@v5
        with:
          path: campaign-state
          key: lanesmith-state-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lanesmith-state-

      # A finding that is not known fails the job, and the steps below still run.
      - name: Fuzz
        id: fuzz
        run: |
          mkdir -p campaign-state
          lanesmith fuzz --target "$TARGET" --time "$TIME" --known "$CASES" \
            --guided --corpus campaign-state/corpus --db campaign-state/lanesmith.db

      - name: Write the report
        if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        run: |
          cd campaign-state
          lanesmith report -o ../report.html >>"$GITHUB_STEP_SUMMARY"

      - name: Minimise the corpus
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        run: |
          lanesmith minimise campaign-state/corpus

      # A cache is never overwritten, so each run saves its own, and the next takes the newest.
      - name: Save the database and the corpus
        if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/cache/save@v5
        with:
          path: campaign-state
          key: lanesmith-state-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Upload the report and the database
        if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/upload-artifact@v6
        with:
          name: campaign-${{ github.run_attempt }}
          path: |
            report.html
            campaign-state/lanesmith.db
