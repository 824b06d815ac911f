name: Stand-in for actions/create-github-app-token
description: Gives the private key back as the token, so that a test can see which token a request had.

inputs:
  app-id: { description: The app's id., required: true }
  private-key: { description: The app's key., required: true }
  permission-actions: { description: Not enforced here. }
  permission-checks: { description: Not enforced here. }
  permission-contents: { description: Not enforced here. }
  permission-issues: { description: Not enforced here. }
  permission-pull-requests: { description: Not enforced here. }
  permission-statuses: { description: Not enforced here. }
  permission-workflows: { description: Not enforced here. }

outputs:
  token: { description: The token., value: "${{ inputs.private-key }}" }

runs:
  using: composite
  steps:
    - shell: bash
      env:
        APP_ID: ${{ inputs.app-id }}
      run: test -n "$APP_ID"
