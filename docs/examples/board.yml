# Copy to .github/workflows/board.yml. Replace OWNER and COMMIT with where pr-sweep is and the commit to use.
# Anyone who can read this repository can download the page.
name: Board

on:
  schedule:
    - cron: "41 5 * * 1-5"
  workflow_dispatch:

permissions:
  actions: read
  checks: read
  contents: read
  issues: read
  pull-requests: read
  statuses: read

jobs:
  pr-sweep:
    name: pr-sweep board
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: OWNER/pr-sweep/.github/actions/pr-sweep@COMMIT
        with:
          command: board
          args: --format html
          output-file: board.html
      # A page that could not be read whole says so itself, and is still worth having.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: board
          path: board.html
          retention-days: 7
