name: Bug report
description: pr-sweep failed, or said something that is not true.
body:
  - type: textarea
    attributes:
      label: What happened
      description: Give the command, what it printed, and what you expected. Link to the pull request if it is public.
    validations:
      required: true
  - type: textarea
    attributes:
      label: Output of pr-sweep doctor
      description: >-
        Run `pr-sweep doctor OWNER/REPO` with the same token, and add `--label` if the report is about the gate.
        Its output names your login and repositories, and holds no token, title or comment.
      render: text
    validations:
      required: true
  - type: textarea
    attributes:
      label: The comment, if one was misread
      description: Run the command again with `-v`, which says why each comment is a finding or is not. Paste that line and the comment's Markdown.
      render: text
