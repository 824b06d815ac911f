name: pr-sweep
description: Sweep pull requests into the job summary, or run the auto-merge gate.

inputs:
  command:
    description: sweep or gate.
    default: sweep
  args:
    description: Targets and flags, split at white space and never given to a shell.
    default: ""
  token:
    description: The default reaches only this repository, so --org needs another.
    default: ${{ github.token }}
  remember:
    description: A name under which a sweep keeps its snapshot between runs, so that its summary says what is new.
    default: ""
  fail-on-decline:
    description: Whether a gate that declines fails the step. An error always does.
    default: "true"

outputs:
  clear:
    description: 1 if the gate is clear, else 0.
    value: ${{ steps.run.outputs.clear }}
  reason:
    description: The gate's reason.
    value: ${{ steps.run.outputs.reason }}
  head:
    description: The commit that the gate judged.
    value: ${{ steps.run.outputs.head }}

runs:
  using: composite
  steps:
    - name: Fingerprint the source
      id: source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" fingerprint

    - name: Restore the binary
      id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/pr-sweep/bin
        key: pr-sweep-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.fingerprint }}

    - name: Build
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" build

    # Saved now and not after the job, which a later push may cancel while the gate waits.
    - name: Save the binary
      if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/pr-sweep/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    # A cache entry never changes, so each run saves a new one and restores the latest.
    - name: Keep the snapshot
      if: inputs.remember != ''
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/pr-sweep/rounds
        key: pr-sweep-rounds/${{ inputs.remember }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: pr-sweep-rounds/${{ inputs.remember }}/

    - name: Run
      id: run
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REMEMBER: ${{ inputs.remember }}
        INPUT_FAIL_ON_DECLINE: ${{ inputs.fail-on-decline }}
      run: bash "$GITHUB_ACTION_PATH/step.sh" run
