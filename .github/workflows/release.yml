# Every push to main with changesets opens a pull request that versions the packages. Merging it publishes them,
# with a binary for each platform. It needs the secret NPM_TOKEN.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

env:
  PNPM: npx -y pnpm@12.31.0

jobs:
  # The container fixes the compiler, and the oldest glibc that the binaries load on.
  linux:
    runs-on: ubuntu-24.04
    container: node:24-bookworm
    steps:
      - uses: actions/checkout@v5
      - name: Install NumPy, pandas and the arm64 tools
        run: |
          apt-get update
          apt-get install -y python3-pip gcc-aarch64-linux-gnu libc6-dev-arm64-cross libstdc++6-arm64-cross qemu-user
          pip install --break-system-packages "numpy==2.4.*" "pandas==3.*"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
        env:
          PANDAS_PYTHON: python3
      - run: $PNPM test:release
      - run: $PNPM test:arm64
      - uses: actions/upload-artifact@v5
        with:
          name: prebuilds-linux
          path: packages/native/prebuilds
          if-no-files-found: error

  macos:
    strategy:
      matrix:
        include:
          - { runner: macos-15, arch: arm64 }
          - { runner: macos-15-intel, arch: x64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # The reference values need a long double, which NumPy lacks on Apple's own processors.
      - uses: actions/setup-python@v6
        with:
          architecture: x64
          python-version: "3.13"
      - run: pip install "numpy==2.4.*"
      - run: $PNPM install --frozen-lockfile
      - run: $PNPM build
      - name: Test the addon
        run: $PNPM test native/test oracle/test/{numpy,sort,determinism,transcendental}
      - uses: actions/upload-artifact@v5
        with:
          name: prebuilds-darwin-${{ matrix.arch }}
          path: packages/native/prebuilds
          if-no-files-found: error

  publish:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: $PNPM install --frozen-lockfile
      # Only the JavaScript is built here, so that the binaries are the ones that were tested.
      - run: $PNPM exec turbo run build
      - uses: actions/download-artifact@v6
        with:
          pattern: prebuilds-*
          merge-multiple: true
          path: packages/native/prebuilds
      - name: Check that every binary is there
        run: ls packages/native/prebuilds/{linux,darwin}-{x64,arm64}/ndkit.node
      - name: Sign in to npm
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - uses: changesets/action@v2
        with:
          version-script: ${{ env.PNPM }} exec changeset version
          publish-script: ${{ env.PNPM }} exec changeset publish
