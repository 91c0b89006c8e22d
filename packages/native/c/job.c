/* Reads a job's numbers. Every address that a job can reach is checked here, before anything runs. */
#include <stdlib.h>

#include "ndkit.h"

static const int64_t MAX_LONE_STRIDE = 1LL << 36;

const char OUT_OF_MEMORY[] = "there is no memory for the job's scratch space";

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

/* Doubles cannot wrap, and are exact for anything that fits in a buffer. */
static char *locate(Job *job, int buffer, int64_t offset, int64_t item_size, double below, double above) {
  const bool inside =
      buffer < job->buffer_count && offset + below >= 0 && offset + above + item_size <= job->buffers[buffer].size;
  require(job, inside, "an operand reaches outside its buffer");
  char *address = inside ? job->buffers[buffer].data + offset : NULL;
  /* A compiler may count on it. The larger items can be complex, and those are aligned only as their parts. */
  const int64_t alignment = item_size >= 8 ? item_size / 2 : item_size;
  require(job, ((uintptr_t)address & (alignment - 1)) == 0, "an operand is not aligned to its items");
  return address;
}

char *locate_items(Job *job, int buffer, int64_t offset, int64_t item_size, int64_t length) {
  return locate(job, buffer, offset, item_size, 0, (double)(length - 1) * item_size);
}

void read_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim) {
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  double below = 0, above = 0;
  for (int axis = 0; axis < ndim; axis++) {
    operand->strides[axis] = read_integer(job, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) * item_size;
    /* The stride of an axis with one item can be anything, but loops do step by it, and must not wrap around. */
    if (shape[axis] == 1 && llabs(operand->strides[axis]) > MAX_LONE_STRIDE) operand->strides[axis] = 0;
    const double reach = (double)(shape[axis] - 1) * operand->strides[axis];
    if (reach < 0) below += reach;
    else above += reach;
  }
  operand->data = locate(job, buffer, offset, item_size, below, above);
  operand->item_size = item_size;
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
