# shellcheck shell=bash
# What the tests of the binaries for other systems share.

# With the backend demanded, a binary that does not load is a failure.
export NDKIT_BACKEND=native CI=true

# Installs conda-forge's packages into a folder, unless it has them already.
from_conda_forge() {
  local prefix=$1
  shift
  [ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# The oracle of the block formats.
if [ -z "${GGUF_PYTHON:-}" ]; then
  from_conda_forge "$PWD/build/gguf-decoder" gguf
  export GGUF_PYTHON=$PWD/build/gguf-decoder/bin/python
fi

# Any arguments go to vitest, in place of the usual tests. The caller defines `run`, which starts vitest.
test_kernels() {
  if [ $# -gt 0 ]; then
    run "$@"
  else
    run native/test/{gather,pcg64} oracle/test/{accuracy-tables,sort,narrow-products,quantized,routines-in-addon}
    run oracle/test/numpy -t " (bits|dtypes|elementwise|matmul|reductions|representation|transcendental): "
  fi
}
