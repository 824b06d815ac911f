# Copy to .github/workflows/sweep.yml. Replace OWNER and COMMIT with where pr-sweep is and the commit to use.
name: Sweep

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: read
  statuses: read

concurrency:
  group: sweep

jobs:
  pr-sweep:
    name: pr-sweep sweep
    runs-on: ubuntu-latest
    timeout-minutes: 30
    continue-on-error: true
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          remember: hourly
