# Use this in place of gate.yml when the policy sets "update_branch": true. Copy it to .github/workflows/gate.yml, and
# replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# Install a GitHub App with the permissions below. Put its id in the variable GATE_APP_ID, and its key in the secret GATE_APP_KEY.
name: Auto-merge gate

on:
  schedule:
    - cron: "13,43 * * * *"
  workflow_dispatch:
  # The next pull request's turn comes when CI ends, so name your own CI workflows here.
  workflow_run:
    workflows: [CI]
    types: [completed]
  # Nothing is checked out, so no pull request's code runs with the app's token.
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
    # A push, label or review on a fork's or Dependabot's pull request gets no secrets, so it waits for another event.
    if: >-
      (!(github.event.pull_request || github.event.issue)
        || github.event.label.name == 'auto-merge'
        || contains(github.event.pull_request.labels.*.name, 'auto-merge')
        || (github.event.issue.pull_request && contains(github.event.issue.labels.*.name, 'auto-merge')))
      && !(github.event.pull_request
        && (github.event.pull_request.head.repo.full_name != github.repository
          || github.event.pull_request.user.login == 'dependabot[bot]'))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # Every run is a pass over the whole repository, and only one runs at a time, so that nothing merges out of turn.
    concurrency:
      group: gate
    steps:
      - id: app
        uses: actions/create-github-app-token@v2
        with:
          app-id: ${{ vars.GATE_APP_ID }}
          private-key: ${{ secrets.GATE_APP_KEY }}
          permission-actions: read
          permission-checks: read
          permission-statuses: read
          permission-contents: write
          permission-pull-requests: write
          permission-issues: write
          permission-workflows: write # an update can bring the base's edit of a workflow into a branch
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: gate
          args: --label auto-merge --apply --merge-if-ready
          token: ${{ steps.app.outputs.token }}
          fail-on-decline: false
