name: Stand-in for actions/upload-artifact
description: Copies a file into the folder $ARTIFACT_STORE, under the artifact's name.

inputs:
  name: { description: The artifact's name., required: true }
  path: { description: The file to upload., required: true }
  retention-days: { description: Not used., default: "" }

runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
      run: cp "$FILE" "$ARTIFACT_STORE/$NAME"
