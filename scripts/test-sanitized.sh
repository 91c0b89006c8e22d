#!/usr/bin/env bash
# Builds the addon with AddressSanitizer and UndefinedBehaviorSanitizer, and runs the tests that exercise it, then a
# long run of random operations. It needs gcc on Linux. The next ordinary build replaces the binary.
set -euo pipefail
cd "$(dirname "$0")/.."

CC="cc -g -fsanitize=address,undefined -fno-sanitize-recover=all" node scripts/build-quietly.ts

# Node itself is not built with the sanitizer, whose runtime has to come first. It keeps some memory until it exits.
LD_PRELOAD=$(cc -print-file-name=libasan.so)
export LD_PRELOAD ASAN_OPTIONS=detect_leaks=0 NDKIT_BACKEND=native
# The sanitizer holds on to freed memory, so one test of how much is in use cannot pass under it.
vitest run --project node --testNamePattern "^(?!.*reuses the memory of a long batch)" \
  packages/native engine/test/programs engine/test/snippets packages/fuse oracle/test/determinism oracle/test/sort \
  oracle/test/{windows,narrow-products,quantized,routines-in-addon} ndkit/test/windows optim/test/in-place
NDKIT_TEST_RUNS=${NDKIT_TEST_RUNS:-400} vitest run --project node ndkit/test/deferral --testNamePattern "backend native"
node --expose-gc packages/ndkit/test/random-operations.mjs 1 "${1:-20000}"
