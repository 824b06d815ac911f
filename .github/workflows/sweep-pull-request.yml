# A report, never a gate: do not make it a required check or put it in another job's `needs`.
name: Sweep one pull request

on:
  pull_request:
    types: [opened, edited, reopened, synchronize, ready_for_review]
  issue_comment:
    types: [created, edited]

permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: read
  statuses: read

concurrency:
  group: sweep-${{ github.event.pull_request.number || github.event.issue.number }}
  cancel-in-progress: true

jobs:
  pr-sweep:
    name: pr-sweep sweep
    if: github.event.pull_request || github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 30
    continue-on-error: true
    steps:
      # The default branch, so that the pull request's own code never runs.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./.github/actions/pr-sweep
        with:
          args: --event
