name: Stand-in for actions/cache/save
description: Copies a folder into $CACHE_STORE. As on GitHub, an entry that exists is never replaced.

inputs:
  path: { description: The folder to save., required: true }
  key: { description: The key to save it under., required: true }

runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: |
        test -n "$KEY"
        if ! grep --quiet --line-regexp --fixed-strings -e "$KEY" "$CACHE_STORE/keys"; then
          echo "$KEY" >>"$CACHE_STORE/keys"
          cp -a "$FOLDER" "$CACHE_STORE/$(awk 'END { print NR }' "$CACHE_STORE/keys")"
        fi
