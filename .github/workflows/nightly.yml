# A campaign each night, which goes on from the findings and the corpus of the last. docs/ci.md says
# how to adapt it.
name: Nightly campaign

on:
  schedule:
    - cron: "23 0 * * *"
  workflow_dispatch:
    inputs:
      start-afresh:
        description: Start with an empty database if the cache has none
        type: boolean
        default: false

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
      # Without git, the checkout is an archive with no commit to name.
      - name: Install what the actions need
        run: >-
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd &&
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
      - uses: ./.github/actions/lanesmith

      # The action reports a failed download as a miss. Going on would save an empty database as the
      # newest, so only the very first run, or one that a person asks for, may start without one.
      - name: Restore the database and the corpus
        uses: actions/cache/restore@v5
        with:
          path: campaign-state
          key: lanesmith-state-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lanesmith-state-
          fail-on-cache-miss: >-
            ${{ !inputs.start-afresh && (github.run_number != 1 || github.run_attempt != 1) }}

      # A finding that is not known fails the job, and the steps below still run.
      - name: Fuzz
        id: fuzz
        run: |
          mkdir -p campaign-state
          echo $$ >campaign.pid
          exec flock --no-fork campaign.lock \
            lanesmith fuzz --target "$TARGET" --time "$TIME" --known "$CASES" \
            --guided --corpus campaign-state/corpus --db campaign-state/lanesmith.db

      # Cancelling a job signals `docker exec`, which passes nothing on into the container.
      - name: Stop the campaign if it still runs
        if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        run: |
          flock --nonblock campaign.lock true || kill -TERM "$(cat campaign.pid)" || true
          flock --wait 60 campaign.lock true || kill -KILL "$(cat campaign.pid)"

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
        if: >-
          ${{ always() && steps.fuzz.outcome != 'skipped' &&
              hashFiles('campaign-state/lanesmith.db') != '' }}
        uses: actions/cache/save@v5
        with:
          path: campaign-state
          key: lanesmith-state-${{ github.run_id }}-${{ github.run_attempt }}

      # The whole folder, since a killed campaign may leave a journal beside its database.
      - name: Upload the report, the database and the corpus
        if: ${{ always() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/upload-artifact@v6
        with:
          name: campaign-${{ github.run_attempt }}
          path: |
            report.html
            campaign-state
