/* Resamples the middle axis of a dense [outer, from, inner] image to `to` items, as float32. The job is:
 *
 *   isBytes, outer, from, inner, to, taps, byteOffset of each of: the image, the sources, the weights and the result
 *
 * The image is uint8 or float32. The int32 sources and float32 weights are [taps, to]. Each new item is the sum of its
 * weighted taps, in their order. */
#include "routines.h"

enum { TASKS_PER_THREAD = 8, MIN_VECTOR_ITEMS = 8, RUN = 1024, LINES_AT_ONCE = 4 };
static const double NANOSECONDS_PER_TAP = 0.3, NANOSECONDS_PER_VECTOR_TAP = 0.06;

typedef struct {
  bool is_bytes;
  int64_t outer, from, inner, to, taps;
  const void *image;
  const uint32_t *sources;
  const float *weights;
  float *result;
  int64_t count, count_per_task; /* of the units that the work is cut into */
} Resampling;

INLINED float item_at(const Resampling *r, int64_t at, const bool is_bytes) {
  return is_bytes ? ((const uint8_t *)r->image)[at] : ((const float *)r->image)[at];
}

/* Where a tap lies from the start of its line. A source out of range reads the last position. */
INLINED int64_t offset_of(const Resampling *r, int64_t tap) {
  return min(__atomic_load_n(&r->sources[tap], __ATOMIC_RELAXED), r->from - 1) * r->inner;
}

/* A unit is the `inner` items of one new position, which fill vectors. */
INLINED void blend_slabs(const Resampling *r, int64_t unit, const bool is_bytes) {
  const int64_t line = unit / r->to * r->from * r->inner;
  for (int64_t first = 0; first < r->inner; first += RUN) {
    float *restrict sums = r->result + unit * r->inner + first;
    const int64_t count = min(RUN, r->inner - first);
    for (int64_t tap = unit % r->to; tap < r->taps * r->to; tap += r->to) {
      const int64_t at = line + offset_of(r, tap) + first;
      const float weight = r->weights[tap];
      if (tap < r->to) for (int64_t j = 0; j < count; j++) sums[j] = 0.0f + weight * item_at(r, at + j, is_bytes);
      else for (int64_t j = 0; j < count; j++) sums[j] += weight * item_at(r, at + j, is_bytes);
    }
  }
}

/* A unit is a few lines, which share the loads of their taps. The last unit may repeat its last line. */
INLINED void blend_lines(const Resampling *r, int64_t unit, const bool is_bytes) {
  int64_t read[LINES_AT_ONCE];
  float *written[LINES_AT_ONCE];
  for (int k = 0; k < LINES_AT_ONCE; k++) {
    const int64_t line = min(unit * LINES_AT_ONCE + k, r->outer - 1);
    read[k] = line * r->from * r->inner, written[k] = r->result + line * r->to * r->inner;
  }
  for (int64_t j = 0; j < r->inner; j++) {
    for (int64_t i = 0; i < r->to; i++) {
      float sums[LINES_AT_ONCE] = {0};
      for (int64_t tap = i; tap < r->taps * r->to; tap += r->to) {
        const int64_t at = offset_of(r, tap) + j;
        for (int k = 0; k < LINES_AT_ONCE; k++) sums[k] += r->weights[tap] * item_at(r, read[k] + at, is_bytes);
      }
      for (int k = 0; k < LINES_AT_ONCE; k++) written[k][i * r->inner + j] = sums[k];
    }
  }
}

ALSO_FOR_AVX2 static void run_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Resampling r = *(const Resampling *)context;
  for (int64_t unit = task * r.count_per_task; unit < min((task + 1) * r.count_per_task, r.count); unit++) {
    if (r.inner >= MIN_VECTOR_ITEMS) r.is_bytes ? blend_slabs(&r, unit, true) : blend_slabs(&r, unit, false);
    else r.is_bytes ? blend_lines(&r, unit, true) : blend_lines(&r, unit, false);
  }
}

static void *read_dense(Job *job, int buffer, int64_t item_size, double items) {
  return locate(job, buffer, read_integer(job, 0, MAX_SAFE_INTEGER), item_size, (Reach){.above = item_size * items});
}

void run_resample(Job *job, Engine *engine) {
  Resampling r = {.is_bytes = read_integer(job, 0, 1)};
  int64_t *const lengths[] = {&r.outer, &r.from, &r.inner, &r.to, &r.taps};
  for (int i = 0; i < 5; i++) *lengths[i] = read_integer(job, 1, MAX_SAFE_INTEGER);
  const double items = (double)r.outer * r.to * r.inner;
  r.image = read_dense(job, 0, r.is_bytes ? 1 : sizeof(float), (double)r.outer * r.from * r.inner);
  r.sources = read_dense(job, 1, sizeof *r.sources, (double)r.taps * r.to);
  r.weights = read_dense(job, 2, sizeof *r.weights, (double)r.taps * r.to);
  r.result = read_dense(job, 3, sizeof *r.result, items);
  if (job->error) return;

  const bool has_slabs = r.inner >= MIN_VECTOR_ITEMS;
  const double nanoseconds = items * r.taps * (has_slabs ? NANOSECONDS_PER_VECTOR_TAP : NANOSECONDS_PER_TAP);
  const int threads = threads_for(nanoseconds, engine->threads);
  r.count = has_slabs ? r.outer * r.to : ceil_divide(r.outer, LINES_AT_ONCE);
  r.count_per_task = ceil_divide(r.count, threads * TASKS_PER_THREAD);
  run_tasks(run_task, &r, ceil_divide(r.count, r.count_per_task), threads);
}
