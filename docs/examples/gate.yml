# Copy to .github/workflows/gate.yml. Replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# Make none of these jobs a required check.
name: Auto-merge gate

on:
  pull_request:
    types: [opened, reopened, synchronize, ready_for_review, labeled]
  pull_request_review:
    types: [submitted, edited]
  pull_request_review_comment:
    types: [created, edited]
  issue_comment:
    types: [created, edited]

permissions: {}

jobs:
  # Your own gates go here. They decide which pull requests may merge by themselves, which pr-sweep does not.
  eligible:
    if: >-
      github.event_name == 'pull_request' && !github.event.pull_request.head.repo.fork
      && contains(github.event.pull_request.labels.*.name, 'auto-merge')
    runs-on: ubuntu-latest
    steps:
      - run: echo "Labelled auto-merge, and not from a fork."

  arm:
    needs: eligible
    runs-on: ubuntu-latest
    # Three quiet periods of 20 minutes, and a first build.
    timeout-minutes: 75
    concurrency:
      group: gate-arm-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    permissions:
      checks: read # to date the push
      contents: write # to arm, disarm and merge
      pull-requests: write # those too, and to comment
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: gate
          args: --event --wait --apply --merge-if-ready --expect-head ${{ github.event.pull_request.head.sha }}
          fail-on-decline: false

  # Disarms at once on a push or a late finding. Its own group keeps a comment from cancelling the wait above.
  hold:
    if: (github.event.pull_request && !github.event.pull_request.head.repo.fork) || github.event.issue.pull_request
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: gate-hold-${{ github.event.pull_request.number || github.event.issue.number }}
      cancel-in-progress: true
    permissions:
      checks: read # to date the push
      contents: write # to disarm
      pull-requests: write # that too, and to comment
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: gate
          args: --event --apply --no-arm
          fail-on-decline: false
