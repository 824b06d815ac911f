rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions may follow a major version. Any other needs a commit id.
        actions/*: ref-pin
        # The placeholder in docs/examples.
        OWNER/*: ref-pin
        "*": hash-pin
