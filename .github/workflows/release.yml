# A tag such as v1.2.3 makes a draft release. The action and `gh extension install` both go by its assets' names.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

env:
  GH_REPO: ${{ github.repository }}

jobs:
  draft:
    runs-on: ubuntu-latest
    permissions:
      contents: write # to create the release
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    needs: draft
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, platform: linux-amd64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, platform: linux-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, platform: darwin-amd64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, platform: windows-amd64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: write # to upload the binary
    env:
      TARGET: ${{ matrix.target }}
      ASSET: pr-sweep-${{ github.ref_name }}-${{ matrix.platform }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Get a compiler for a static build
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - name: Build, and run the demo
        run: |
          rustup target add "$TARGET"
          cargo install --locked --profile dist --path . --target "$TARGET" --root built --no-track
          mv built/bin/pr-sweep* "$ASSET"
          test "v$("./$ASSET" --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
          "./$ASSET" --demo
      - run: gh release upload "$GITHUB_REF_NAME" "$ASSET" --clobber
        env:
          GH_TOKEN: ${{ github.token }}

  checksums:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write # to read a draft, and add to it
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: |
          gh release download "$GITHUB_REF_NAME" --pattern 'pr-sweep-*' --dir assets
          (cd assets && sha256sum pr-sweep-*) >checksums.txt
          GITHUB_ACTION_PATH="$PWD/.github/actions/pr-sweep" bash .github/actions/pr-sweep/step.sh fingerprint >source.txt
          gh release upload "$GITHUB_REF_NAME" checksums.txt source.txt --clobber
        env:
          GH_TOKEN: ${{ github.token }}
