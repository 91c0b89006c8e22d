#!/usr/bin/env bash
# Links the addon against glibc 2.28, as it is published, and runs the kernels' tests in a Node that is on that glibc.
# It needs Linux and micromamba. The next ordinary build replaces the binary.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/other-systems.sh

folder=$PWD/build/glibc
machine=$(uname -m)
# This system's C++ library would need its own glibc.
from_conda_forge "$folder" "sysroot_linux-${machine/x86_64/64}=2.28" libstdcxx
sysroot=$folder/$machine-conda-linux-gnu/sysroot

node scripts/build-quietly.ts
node packages/native/scripts/compile.ts --sysroot "$sysroot"

loaders=("$sysroot"/lib64/ld-linux-*)
cat >"$folder/node" <<END
#!/bin/sh
exec "${loaders[0]}" --library-path "$sysroot/lib64:$folder/lib" "$(node -p process.execPath)" "\$@"
END
chmod +x "$folder/node"

export WORKER_NODE=$folder/node TEST_NODE=$folder/node
test "$("$WORKER_NODE" -p 'process.report.getReport().header.glibcVersionRuntime')" = 2.28

run() { vitest run --project node "$@"; }
test_kernels "$@"
[ $# -gt 0 ] || run native/test/{background,jobs,mapping,threads}
