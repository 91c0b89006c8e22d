/* Reads a job's numbers. Every address that a job can reach is checked here, before anything runs. */
#include <stdlib.h>

#include "ndkit.h"

const char OUT_OF_MEMORY[] = "there is no memory for the job's scratch space";

void require(Job *job, bool condition, const char *error) {
  if (!condition && !job->error) job->error = error;
}

int64_t read_integer(Job *job, int64_t low, int64_t high) {
  if (job->next < job->end) {
    const double number = *job->next++;
    if (number >= low && number <= high && number == (int64_t)number) return number;
  }
  require(job, false, "a number in the job is missing, fractional or out of range");
  return low;
}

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
  return &engine->set->kernels[read_integer(job, 0, engine->set->count - 1)];
}

void read_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim) {
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  /* Doubles cannot wrap, and are exact for anything that fits in a buffer. */
  double first = offset, last = offset;
  for (int axis = 0; axis < ndim; axis++) {
    operand->strides[axis] = read_integer(job, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) * item_size;
    const double reach = (double)(shape[axis] - 1) * operand->strides[axis];
    if (reach < 0) first += reach;
    else last += reach;
  }
  const bool inside = buffer < job->buffer_count && first >= 0 && last + item_size <= job->buffers[buffer].size;
  require(job, inside, "an operand reaches outside its buffer");
  operand->data = inside ? job->buffers[buffer].data + offset : NULL;
  operand->item_size = item_size;
  /* A compiler may count on it. The larger items can be complex, and those are aligned only as their parts. */
  const int64_t alignment = item_size >= 8 ? item_size / 2 : item_size;
  require(job, (uintptr_t)operand->data % alignment == 0, "an operand is not aligned to its items");
}

char *reserve_scratch(Job *job, Engine *engine, size_t size) {
  if (size > engine->scratch_size) {
    free(engine->scratch);
    size = round_up(size, CACHE_LINE);
    engine->scratch = aligned_alloc(CACHE_LINE, size);
    engine->scratch_size = engine->scratch ? size : 0;
    require(job, engine->scratch, OUT_OF_MEMORY);
  }
  return engine->scratch;
}
