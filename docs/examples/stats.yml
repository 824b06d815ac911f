# Copy to .github/workflows/stats.yml. Replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# The figures for the last 30 days are in each run's job summary.
name: Review statistics

on:
  schedule:
    - cron: "23 6 * * 1"
  workflow_dispatch:

permissions:
  checks: read
  contents: read
  issues: read
  pull-requests: read
  statuses: read

jobs:
  pr-sweep:
    name: pr-sweep stats
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: stats
          remember: weekly
