name: pr-sweep
description: Sweep pull requests, make their board or statistics, dispatch invitations, or run the auto-merge gate.

inputs:
  command:
    description: sweep, board, stats, dispatch or gate.
    default: sweep
  args:
    description: Targets and flags, split at white space and never given to a shell.
    default: ""
  token:
    description: The default reaches only this repository, so --org needs another.
    default: ${{ github.token }}
  download-token:
    description: A token that can read the releases of a private copy of pr-sweep. By default it is `token`.
    default: ""
  remember:
    description: A name under which a sweep keeps its snapshot between runs, dispatch its deliveries, or the board and stats their cache.
    default: ""
  output-file:
    description: A file to take the output in place of the log, such as the board's page.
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
    - name: Download the release
      id: release
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
        DOWNLOAD_TOKEN: ${{ inputs.download-token || inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/step.sh" download

    - name: Restore an earlier build
      id: binary
      if: steps.release.outputs.installed != 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/pr-sweep/bin
        key: pr-sweep-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.fingerprint }}

    - name: Build
      id: build
      if: steps.release.outputs.installed != 'true' && steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/step.sh" build

    # Saved now and not after the job, which may be cancelled.
    - name: Save the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/pr-sweep/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    # A cache entry never changes, so each run saves a new one and restores the latest.
    - name: Restore what is remembered
      id: memory
      if: inputs.remember != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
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
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
        INPUT_FAIL_ON_DECLINE: ${{ inputs.fail-on-decline }}
      run: bash "$GITHUB_ACTION_PATH/step.sh" run

    # After a failure too, or one failed delivery would have all the others sent again.
    - name: Remember
      if: ${{ !cancelled() && steps.memory.outcome == 'success' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/pr-sweep/rounds
        key: ${{ steps.memory.outputs.cache-primary-key }}
