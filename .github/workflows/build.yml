name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            command: dist/linux-unpacked/backscroll
          - os: macos-15
            command: dist/mac-arm64/Backscroll.app/Contents/Resources/bin/backscroll
          - os: windows-2025
            command: dist/win-unpacked/resources/bin/backscroll.cmd
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - name: Install a desktop to test on
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get satisfy -y --no-install-recommends "$(node -p '
            const { RUNTIME, TEST_DESKTOP } = require("./build/setup/linux.js");
            Object.values({ ...RUNTIME, ...TEST_DESKTOP }).join(", ")')"
          # Ubuntu otherwise denies Chromium its sandbox.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run build
      - run: npm run lint -- --error-on-warnings
      - run: npm run typecheck
      - run: node build/layers.js
      - run: npx knip --config build/knip.json
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run test:installs
      - run: npm run package
      - name: Run the packaged command
        run: ${{ matrix.command }} list
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: installers
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" installers/* --clobber
