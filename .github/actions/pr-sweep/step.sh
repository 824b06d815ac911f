#!/usr/bin/env bash
# The action's steps, in a file so that they can be linted and tested.
set -euo pipefail

source="$GITHUB_ACTION_PATH/../../.."
home="$RUNNER_TEMP/pr-sweep"

case "$1" in
fingerprint)
  cd "$source"
  hash=$(find Cargo.toml Cargo.lock src graphql fixtures/demo.json -type f | LC_ALL=C sort | xargs cksum | git hash-object --stdin)
  echo "fingerprint=$hash" >>"$GITHUB_OUTPUT"
  ;;
build)
  # From its own folder, so that no cargo settings in the caller's checkout apply.
  cd "$source"
  cargo install --locked --path . --root "$home" --target-dir "$home/target"
  ;;
run)
  read -r -d '' -a words <<<"$INPUT_COMMAND $INPUT_ARGS" || true
  if [[ -n $INPUT_REMEMBER ]]; then
    mkdir -p "$home/rounds"
    words+=(--since "$home/rounds/last.json" --save "$home/rounds/last.json")
  fi
  status=0
  "$home/bin/pr-sweep" "${words[@]}" || status=$?
  if [[ $status == 1 && $INPUT_COMMAND == gate && $INPUT_FAIL_ON_DECLINE == false ]]; then
    status=0
  fi
  exit "$status"
  ;;
esac
