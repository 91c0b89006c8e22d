/* Reads a job's numbers. Every address that a job can reach is checked here, before anything runs. */
#include <stdlib.h>

#include "ndkit.h"
#include "system.h"

static const int64_t MAX_LONE_STRIDE = 1LL << 36;

const char OUT_OF_MEMORY[] = "there is no memory for the job";

int64_t read_shape(Job *job, int64_t *shape, int ndim) {
  int64_t size = 1;
  for (int axis = 0; axis < ndim; axis++) {
    shape[axis] = read_integer(job, 1, MAX_SAFE_INTEGER);
    const bool fits = (double)size * shape[axis] <= MAX_SAFE_INTEGER;
    require(job, fits, "the job has too many items");
    if (fits) size *= shape[axis];
  }
  return size;
}

const Kernel *read_kernel(Job *job, const Engine *engine) {
  return &engine->isa.set->kernels[read_integer(job, 0, engine->isa.set->count - 1)];
}

Reach read_strides(Job *job, int64_t *strides, int64_t item_size, const int64_t *shape, int ndim) {
  Reach reach = {.above = item_size};
  for (int axis = 0; axis < ndim; axis++) {
    strides[axis] = read_integer(job, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) * item_size;
    /* The stride of an axis with one item can be anything, but loops do step by it, and must not wrap around. */
    if (shape[axis] == 1 && llabs(strides[axis]) > MAX_LONE_STRIDE) strides[axis] = 0;
    const double span = (double)(shape[axis] - 1) * strides[axis];
    if (span < 0) reach.below -= span;
    else reach.above += span;
  }
  return reach;
}

void read_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim) {
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  const Reach reach = read_strides(job, operand->strides, item_size, shape, ndim);
  operand->data = locate(job, buffer, offset, alignment_to_move(item_size), reach);
  operand->item_size = item_size;
}

void read_real_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim) {
  read_operand(job, buffer, operand, item_size, shape, ndim);
  require(job, (uintptr_t)operand->data % item_size == 0, "an operand is not aligned to its items");
}

char *reserve_scratch(Job *job, Engine *engine, size_t size) {
  if (size > engine->scratch_size) {
    free_aligned(engine->scratch);
    size = round_up(size, CACHE_LINE);
    engine->scratch = allocate_aligned(size);
    engine->scratch_size = engine->scratch ? size : 0;
    require(job, engine->scratch, OUT_OF_MEMORY);
  }
  return engine->scratch;
}

void free_engine(Engine *engine) {
  for (int i = 0; i < MAX_PROGRAMS; i++) free_program(engine->programs[i]);
  free_aligned(engine->scratch);
}
