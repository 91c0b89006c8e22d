# Every push to main with changesets opens a pull request that versions the packages. Merging it publishes them,
# with a binary for each platform. npm trusts this file by its name, so there is no token: see CONTRIBUTING.md.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

env:
  PNPM: npx -y pnpm@12.31.0
  # Whatever the system, these need no Python.
  PORTABLE_TESTS: >-
    native/test/gather native/test/jobs native/test/mapping native/test/pcg64 native/test/sift native/test/sort
    native/test/threads oracle/test/determinism oracle/test/routines-in-addon oracle/test/sort

jobs:
  # The container fixes the compiler. The binary for Windows is cross-compiled here, and compared with NumPy under Wine.
  linux:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x64 }
          - { runner: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.runner }}
    container: node:24-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install NumPy and pandas
        run: |
          apt-get update
          apt-get install -y python3-pip
          pip install --break-system-packages "numpy==2.4.*" "pandas==3.*"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: $PNPM install --frozen-lockfile
      - if: matrix.arch == 'x64'
        run: |
          .ci/run
          $PNPM test:release
          apt-get install -y --no-install-recommends wine wine64
          $PNPM test:windows
        env:
          PANDAS_PYTHON: python3
      # Last, since any other build would link the binary against the container's glibc again.
      - run: $PNPM test:glibc
      - uses: actions/upload-artifact@v5
        with:
          name: binaries-linux-${{ matrix.arch }}
          path: binaries/*/ndkit.node
          if-no-files-found: error

  # Actions cannot run inside Alpine on arm64, so the job starts the container itself.
  musl:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, arch: x64 }
          - { runner: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      # The workspace's own Node needs glibc, so Alpine's takes its place.
      - name: Build and test the addon
        run: |
          docker run --rm --interactive --volume "$PWD:/work" --workdir /work --env CI --env PNPM --env PORTABLE_TESTS \
            node:24-alpine sh -e <<'END'
          apk add build-base python3 py3-pip
          pip install --break-system-packages "numpy==2.4.*"
          $PNPM install --frozen-lockfile --ignore-scripts </dev/null
          ln -sf "$(command -v node)" node_modules/.bin/node
          $PNPM test $PORTABLE_TESTS oracle/test/numpy oracle/test/transcendental </dev/null
          END
      - uses: actions/upload-artifact@v5
        with:
          name: binaries-musl-${{ matrix.arch }}
          path: binaries/*/ndkit.node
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
          name: binaries-darwin-${{ matrix.arch }}
          path: binaries/*/ndkit.node
          if-no-files-found: error

  # NumPy has no long double on Windows either.
  windows:
    needs: linux
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: $PNPM install --frozen-lockfile
      - run: $PNPM exec turbo run build
      - uses: actions/download-artifact@v6
        with:
          name: binaries-linux-x64
          path: binaries
      - name: Test the addon
        run: echo "$PORTABLE_TESTS" | xargs npx -y pnpm@12.31.0 exec vitest run --project=node
        env:
          NDKIT_BACKEND: native

  publish:
    needs: [linux, musl, macos, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
      # pnpm exchanges this job's identity for the right to publish.
      id-token: write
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
          pattern: binaries-*
          merge-multiple: true
          path: binaries
      - name: Check that every binary is there
        run: for folder in binaries/*; do ls "$folder/ndkit.node"; done
      - uses: changesets/action@v2
        with:
          version-script: ${{ env.PNPM }} exec changeset version
          publish-script: ${{ env.PNPM }} exec changeset publish
