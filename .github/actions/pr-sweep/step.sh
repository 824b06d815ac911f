#!/usr/bin/env bash
# The action's steps, in a file so that they can be linted and tested.
set -euo pipefail

source="$GITHUB_ACTION_PATH/../../.."
home="$RUNNER_TEMP/pr-sweep"

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Commits after a release still carry its version, so only this tells whether its binary is of this source.
fingerprint() {
  cd "$source"
  find Cargo.toml Cargo.lock src graphql fixtures/demo.json fixtures/demo-merged.json -type f | LC_ALL=C sort | git hash-object --no-filters --stdin-paths | sha256
}

platform() {
  case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) echo linux-amd64 ;;
  Linux-ARM64) echo linux-arm64 ;;
  macOS-X64) echo darwin-amd64 ;;
  macOS-ARM64) echo darwin-arm64 ;;
  Windows-X64) echo windows-amd64.exe ;;
  *) echo "$RUNNER_OS-$RUNNER_ARCH" ;;
  esac
}

# Prints one file of a release. A private copy's are served only through the API, and only to a token.
fetch() {
  local tag=$1 name=$2 file="$home/fetched"
  mkdir -p "$home"
  curl --fail --silent --location --retry 2 --connect-timeout 10 --max-time 120 --output "$file" "$RELEASES/$tag/$name" ||
    { [[ -n ${DOWNLOAD_TOKEN:-} ]] && GH_TOKEN=$DOWNLOAD_TOKEN GH_ENTERPRISE_TOKEN=$DOWNLOAD_TOKEN \
      gh release download "$tag" --repo "${RELEASES%/releases/download}" --pattern "$name" --output "$file" --clobber; } ||
    return
  cat "$file"
}

download() {
  local ours tag asset sums wanted binary="$home/bin/pr-sweep"
  ours=$(fingerprint)
  echo "fingerprint=$ours" >>"$GITHUB_OUTPUT"
  tag="v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$source/Cargo.toml")"
  asset="pr-sweep-$tag-$(platform)"
  if [[ $asset == *.exe ]]; then binary+=.exe; fi

  if [[ $(fetch "$tag" source.txt) != "$ours" ]]; then
    echo "No release is of this source, so it will be built. To save the minutes, use the commit of a release, and a download-token for a private copy."
    return
  fi
  sums=$(fetch "$tag" checksums.txt)
  wanted=$(awk -v asset="$asset" '$2 == asset { print $1 }' <<<"$sums")
  if [[ -z $wanted ]]; then
    echo "The release has no $asset, so it will be built."
    return
  fi
  mkdir -p "$home/bin"
  fetch "$tag" "$asset" >"$home/download"
  if [[ $(sha256 <"$home/download") != "$wanted" ]]; then
    echo "::error::$asset does not match its checksum, so it was not installed. Run the job again."
    exit 1
  fi
  chmod +x "$home/download"
  mv "$home/download" "$binary"
  echo "installed=true" >>"$GITHUB_OUTPUT"
}

build() {
  # From its own folder, so that no cargo settings in the caller's checkout apply.
  cd "$source"
  cargo install --locked --force --path . --root "$home" --target-dir "$home/target"
}

run() {
  local words status=0
  read -r -d '' -a words <<<"$INPUT_COMMAND $INPUT_ARGS" || true
  if [[ -n $INPUT_REMEMBER ]]; then
    mkdir -p "$home/rounds"
    case "$INPUT_COMMAND" in
    sweep) words+=(--since "$home/rounds/last.json" --save "$home/rounds/last.json") ;;
    dispatch) words+=(--state "$home/rounds/deliveries.json") ;;
    *) export XDG_CACHE_HOME="$home/rounds" LOCALAPPDATA="$home/rounds" ;;
    esac
  fi
  if [[ -n ${INPUT_OUTPUT_FILE:-} ]]; then
    exec >"$INPUT_OUTPUT_FILE"
  fi
  "$home/bin/pr-sweep" "${words[@]}" || status=$?
  if [[ $status == 1 && $INPUT_COMMAND == gate && $INPUT_FAIL_ON_DECLINE == false ]]; then
    status=0
  fi
  exit "$status"
}

case "$1" in
fingerprint) fingerprint ;;
download) download ;;
build) build ;;
run) run ;;
esac
