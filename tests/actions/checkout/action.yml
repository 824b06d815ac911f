name: Stand-in for actions/checkout
description: Copies the folder $DEFAULT_BRANCH into the workspace. It fails for any branch but main.

inputs:
  ref: { description: The branch to check out., required: true }
  persist-credentials: { description: Not used., default: "" }

runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
      run: |
        test "$REF" = main
        cp -a "$DEFAULT_BRANCH/." "$GITHUB_WORKSPACE"
