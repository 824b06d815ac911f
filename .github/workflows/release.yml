# A tag such as v0.1.0 makes a draft release with a binary for each platform.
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
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    permissions:
      contents: write # to upload the archive
    env:
      NAME: pr-sweep-${{ github.ref_name }}-${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build, and run the demo
        run: |
          cargo install --locked --path . --root "$NAME" --no-track
          test "v$("$NAME/bin/pr-sweep" --version | cut -d ' ' -f 2)" = "$GITHUB_REF_NAME"
          "$NAME/bin/pr-sweep" --demo
      - name: Pack
        run: |
          "$NAME/bin/pr-sweep" man >"$NAME/pr-sweep.1"
          cp README.md LICENSE "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - run: gh release upload "$GITHUB_REF_NAME" "$NAME.tar.gz" --clobber
        env:
          GH_TOKEN: ${{ github.token }}
