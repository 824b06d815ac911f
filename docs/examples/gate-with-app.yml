# Use this in place of gate.yml when the policy sets "update_branch": true. Copy it to .github/workflows/gate.yml, and
# replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# Install a GitHub App with the permissions below. Make an environment called gate that only the default branch may use,
# and give it the app's id as the variable GATE_APP_ID and its key as the secret GATE_APP_KEY.
name: Auto-merge gate

# Each of these events runs the default branch's copy of this file, so no pull request can read the app's key.
on:
  schedule:
    - cron: "13,43 * * * *"
  workflow_dispatch:
  # The next pull request's turn comes when CI ends, so name your own CI workflows here. To have the gate react at once
  # to labels and reviews, also name a workflow that runs on pull_request and pull_request_review, and does nothing.
  workflow_run:
    workflows: [CI]
    types: [requested, completed]
  issue_comment:
    types: [created, edited]

permissions: {}

jobs:
  pr-sweep:
    # pr-sweep leaves out every check whose name begins like this, so it never waits for its own runs.
    name: pr-sweep gate
    if: github.event_name != 'issue_comment' || contains(github.event.issue.labels.*.name, 'auto-merge')
    environment: gate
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
