name: Stand-in for actions/cache/restore
description: Restores the entry with this key from the folder $CACHE_STORE, or else the newest that has the prefix.

inputs:
  path: { description: The folder to restore., required: true }
  key: { description: The key to look for., required: true }
  restore-keys: { description: One prefix to fall back on., default: "" }

outputs:
  cache-hit: { description: Whether the key itself was found., value: "${{ steps.restore.outputs.hit }}" }
  cache-primary-key: { description: The key., value: "${{ inputs.key }}" }

runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
        PREFIX: ${{ inputs.restore-keys }}
      run: |
        entry=$(awk -v key="$KEY" '$0 == key { print NR }' "$CACHE_STORE/keys")
        if [[ -n $entry ]]; then
          echo "hit=true" >>"$GITHUB_OUTPUT"
        elif [[ -n $PREFIX ]]; then
          entry=$(awk -v prefix="$PREFIX" 'index($0, prefix) == 1 { newest = NR } END { print newest }' "$CACHE_STORE/keys")
        fi
        if [[ -n $entry ]]; then
          mkdir -p "$FOLDER"
          cp -a "$CACHE_STORE/$entry/." "$FOLDER"
        fi
