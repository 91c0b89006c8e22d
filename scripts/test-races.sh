#!/usr/bin/env bash
# Builds the addon with ThreadSanitizer, and runs its asynchronous jobs beside synchronous ones. It needs gcc on Linux.
# The next ordinary build replaces the binary.
set -euo pipefail
cd "$(dirname "$0")/.."

CC="cc -g -fsanitize=thread" node scripts/build-quietly.ts

# Node itself is not built with the sanitizer, which therefore cannot see how Node's own threads synchronise.
export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1" NDKIT_BACKEND=native NDKIT_THREADS=3
# It cannot see into the loops that the addon compiles, and SSE2 has none.
[[ $(uname -m) == x86_64 ]] && export NDKIT_ISA=sse2
runtime=$(cc -print-file-name=libtsan.so)
node=$(node -p process.execPath)
run() { LD_PRELOAD=$runtime "$node" --expose-gc "$@"; }

report=$(run packages/native/test/scenarios/planted-race.mjs 2>&1 || true)
if [[ $report != *"ThreadSanitizer: data race"* ]]; then
  echo "The sanitizer missed a planted race. $report" >&2
  exit 1
fi

run packages/native/test/scenarios/background-jobs.mjs
run packages/fuse/test/scenarios/endings.mjs workers
run packages/fuse/test/scenarios/random-batches.mjs 1 "${1:-100}"
