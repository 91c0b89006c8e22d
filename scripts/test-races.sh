#!/usr/bin/env bash
# Builds the addon with ThreadSanitizer, and runs its asynchronous jobs beside synchronous ones. It needs gcc on Linux.
# The next ordinary build replaces the binary.
set -euo pipefail
cd "$(dirname "$0")/.."

CC="cc -g -fsanitize=thread" node scripts/build-quietly.ts

# Node itself is not built with the sanitizer, which therefore cannot see how Node's own threads synchronise.
export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1" NDKIT_BACKEND=native NDKIT_THREADS=3
runtime=$(cc -print-file-name=libtsan.so)
node=$(node -p process.execPath)
run() { LD_PRELOAD=$runtime "$node" --expose-gc "$@"; }

run packages/native/test/scenarios/background-jobs.mjs
run packages/fuse/test/scenarios/endings.mjs workers
run packages/fuse/test/scenarios/random-batches.mjs 1 "${1:-300}"
