rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions may follow a major version. Any other needs a commit id.
        actions/*: ref-pin
        # The placeholder in docs/examples.
        OWNER/*: ref-pin
        "*": hash-pin
  dangerous-triggers:
    # They need issue_comment or workflow_run. None checks out a pull request's code or puts a comment's text in a command.
    ignore: [gate.yml, gate-with-app.yml, sweep-pull-request.yml]
  self-repository:
    # The action must come from the default branch that is checked out, and not from a pull request.
    ignore: [sweep.yml, sweep-pull-request.yml]
