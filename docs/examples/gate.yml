# Copy to .github/workflows/gate.yml. Replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# A pull request asks to be merged with the label auto-merge. Do not make this job a required check.
name: Auto-merge gate

on:
  # The schedule arms and merges, and repairs whatever no event reported. GitHub drops most runs on the hour.
  # Twice an hour costs a private repository up to 1,488 minutes a month. A public one pays nothing, and can use "3-58/5".
  schedule:
    - cron: "13,43 * * * *"
  workflow_dispatch:
  # The events only make it prompt. Nothing is checked out, so no pull request's code runs with this token.
  pull_request:
    types: [labeled, unlabeled, synchronize, reopened, ready_for_review, edited]
  pull_request_review:
    types: [submitted, edited, dismissed]
  issue_comment:
    types: [created, edited]

permissions: {}

jobs:
  pr-sweep:
    # pr-sweep leaves out every check whose name begins like this, so it never waits for its own runs.
    name: pr-sweep gate
    # A push, label or review on a fork's or Dependabot's pull request gets a read-only token, so it waits for the schedule.
    if: >-
      (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        || github.event.label.name == 'auto-merge'
        || contains(github.event.pull_request.labels.*.name, 'auto-merge')
        || (github.event.issue.pull_request && contains(github.event.issue.labels.*.name, 'auto-merge')))
      && !(github.event.pull_request
        && (github.event.pull_request.head.repo.full_name != github.repository
          || github.event.pull_request.user.login == 'dependabot[bot]'))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: gate-${{ github.event.pull_request.number || github.event.issue.number || 'all' }}
    permissions:
      actions: read # to tell two workflows' jobs of one name apart
      checks: read # to date the push, and to see checks and review bots at work
      statuses: read # the same for commit statuses
      contents: write # to arm, disarm and merge
      pull-requests: write # those too, and to comment
      issues: write # to see review bots' reactions, and so that a merge closes the issues that it fixes
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: gate
          args: --label auto-merge --apply --merge-if-ready ${{ (github.event.pull_request || github.event.issue) && '--event' || '' }}
          fail-on-decline: false
