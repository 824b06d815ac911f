# A report, never a gate: do not make it a required check or put it in another job's `needs`.
name: Sweep

on:
  schedule:
    # Off the hour, when GitHub drops the most scheduled runs.
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: read
  statuses: read

# One at a time, so that each round continues from the one before.
concurrency:
  group: sweep

jobs:
  pr-sweep:
    name: pr-sweep sweep
    runs-on: ubuntu-latest
    timeout-minutes: 30
    continue-on-error: true
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./.github/actions/pr-sweep
        with:
          remember: hourly
