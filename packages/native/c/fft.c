/* Runs the steps of a Fourier transform on `outer × inner` lanes, a tile of `width` at a time. A tile has a row for each
 * item, in which its lanes lie side by side as complex doubles, so a vector holds an item of several. The job is:
 *
 *   outer, inner, rows, width, cost, stepCount, steps…
 *
 * The cost counts a lane's items once for each step, or more for a slow one. A step is a move or a kernel:
 *
 *   LOAD or STORE, buffer, firstRow, length, start, slabStep, laneStep, step, imagStep
 *   kernel, buffer or -1, where its table starts, the two doubles of its pair, its four counts
 *
 * Positions and steps count doubles. An imagStep of 0 stands for real items. Lanes never mix, so no result depends on
 * the tiles or the threads. */
#include "fft.h"

#include <stdlib.h>

#include "routines.h"

enum { LOAD = -2, STORE = -1 };
enum { MAX_FFT_STEPS = 96, MAX_ROWS = 1 << 22, MAX_TILE_ITEMS = 1 << 24 };
/* A row of a tile fills whole vectors, on every instruction set. */
enum { ITEM_BYTES = 16, LANES_PER_LINE = CACHE_LINE / ITEM_BYTES };
/* Buffers a power of two apart would compete for the same few places in the cache. */
enum { SKEW_BYTES = 2048 + CACHE_LINE, ROWS_AHEAD = 12 };

static const double NANOSECONDS_PER_ITEM = 0.2;

typedef struct {
  int kind;
  union {
    struct {
      double *data;
      int64_t first_row, length, slab_step, lane_step, step, imag_step;
    } move;
    struct {
      const FftKernel *kernel;
      const char *table;
      double pair[2];
      int64_t counts[FFT_COUNTS];
    } call;
  };
} Step;

typedef struct {
  int64_t lanes, inner, rows, width, buffer_bytes;
  char *scratch;
  bool *has_begun; /* for each thread */
  int step_count;
  Step steps[MAX_FFT_STEPS];
} Sweep;

INLINED void move_item(double *in_tile, double *in_array, int64_t imag_step, const bool stores, const bool is_whole) {
  if (is_whole) {
    memcpy(stores ? in_array : in_tile, stores ? in_tile : in_array, ITEM_BYTES);
  } else if (stores) {
    in_array[imag_step] = in_tile[1];
    in_array[0] = in_tile[0];
  } else {
    in_tile[0] = in_array[0];
    in_tile[1] = imag_step ? in_array[imag_step] : 0;
  }
}

/* Of a cache line. */
typedef double Half __attribute__((vector_size(CACHE_LINE / 2), aligned(8), may_alias));

/* Moves some lanes of one slab. */
INLINED void move_lanes(const Step *s, double *tile, int64_t width, double *array, int64_t lanes, const bool stores,
                        const bool is_whole) {
  const int64_t length = s->move.length, step = s->move.step, lane_step = s->move.lane_step, imag_step = s->move.imag_step;
  const bool are_adjacent = is_whole && lane_step == 2;
  for (int64_t row = 0; row < length; row++, tile += 2 * width, array += step) {
    int64_t lane = 0;
    for (; lane + LANES_PER_LINE <= lanes; lane += LANES_PER_LINE) {
      /* Far-apart rows defeat the processor's own guesses. A prefetch never faults. */
      __builtin_prefetch((void *)((uintptr_t)array + 8 * (ROWS_AHEAD * step + (lane + LANES_PER_LINE - 1) * lane_step)));
      if (are_adjacent) {
        Half *in_tile = (Half *)(tile + 2 * lane), *in_array = (Half *)(array + 2 * lane);
        for (int i = 0; i < 2; i++) (stores ? in_array : in_tile)[i] = (stores ? in_tile : in_array)[i];
        continue;
      }
      for (int i = 0; i < LANES_PER_LINE; i++) {
        move_item(tile + 2 * (lane + i), array + (lane + i) * lane_step, imag_step, stores, is_whole);
      }
    }
    for (; lane < lanes; lane++) move_item(tile + 2 * lane, array + lane * lane_step, imag_step, stores, is_whole);
  }
}

ALSO_FOR_AVX2 static void move(const Step *s, char *buffer, int64_t width, int64_t first, int64_t count, int64_t inner) {
  double *tile = (double *)buffer + 2 * width * s->move.first_row;
  const bool stores = s->kind == STORE, is_whole = s->move.imag_step == 1;
  /* The lanes that only fill a vector must not hold stale numbers, some of which are slow. */
  if (!stores && count < width) memset(tile, 0, s->move.length * width * ITEM_BYTES);
  /* Lanes that lie far apart go a few at a time, since many could compete for the same places in the cache. */
  const int64_t most = llabs(s->move.lane_step) > llabs(s->move.step) && s->move.length > 1 ? LANES_PER_LINE : count;
  for (int64_t done = 0, slab = first / inner, lane = first % inner; done < count;) {
    const int64_t lanes = min(min(count - done, inner - lane), most);
    double *array = s->move.data + slab * s->move.slab_step + lane * s->move.lane_step;
    if (stores && is_whole) move_lanes(s, tile + 2 * done, width, array, lanes, true, true);
    else if (stores) move_lanes(s, tile + 2 * done, width, array, lanes, true, false);
    else if (is_whole) move_lanes(s, tile + 2 * done, width, array, lanes, false, true);
    else move_lanes(s, tile + 2 * done, width, array, lanes, false, false);
    done += lanes;
    lane += lanes;
    if (lane == inner) slab++, lane = 0;
  }
}

static void run_tile(const void *context, int64_t index, int thread) {
  const Sweep *sweep = context;
  const int64_t first = index * sweep->width, count = min(sweep->width, sweep->lanes - first);
  const int64_t width = round_up(count, LANES_PER_LINE);
  char *work = sweep->scratch + thread * (FFT_WORK_BYTES + 2 * sweep->buffer_bytes);
  char *tile = work + FFT_WORK_BYTES, *other = tile + sweep->buffer_bytes;
  /* A step may read rows that none has written, and must not find there what an earlier job left. */
  if (!sweep->has_begun[thread]) {
    memset(tile, 0, sweep->rows * sweep->width * ITEM_BYTES);
    memset(other, 0, sweep->rows * sweep->width * ITEM_BYTES);
    sweep->has_begun[thread] = true;
  }
  for (const Step *s = sweep->steps; s < sweep->steps + sweep->step_count; s++) {
    if (s->kind < 0) {
      move(s, tile, width, first, count, sweep->inner);
      continue;
    }
    const int64_t *counts = s->call.counts;
    memcpy(work, s->call.pair, sizeof s->call.pair);
    s->call.kernel->run((intptr_t)tile, (intptr_t)other, (intptr_t)s->call.table, (intptr_t)work, width * ITEM_BYTES,
                        counts[0], counts[1], counts[2], counts[3]);
    if (!s->call.kernel->moves) continue;
    char *results = other;
    other = tile;
    tile = results;
  }
}

static const FftKernelSet *kernels_for(const Engine *engine) {
#ifdef __x86_64__
  extern const FftKernelSet fft_kernels_avx512, fft_kernels_avx2, fft_kernels_sse2;
  return has_isa(engine, "avx512") ? &fft_kernels_avx512 : has_isa(engine, "avx2") ? &fft_kernels_avx2 : &fft_kernels_sse2;
#else
  extern const FftKernelSet fft_kernels_neon;
  (void)engine;
  return &fft_kernels_neon;
#endif
}

static void read_move(Job *job, Step *s, const int64_t lanes[2], int64_t rows) {
  const int buffer = read_integer(job, 0, MAX_OPERANDS);
  s->move.first_row = read_integer(job, 0, rows - 1);
  s->move.length = read_integer(job, 1, rows - s->move.first_row);
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER) * sizeof(double);
  const int64_t shape[] = {lanes[0], lanes[1], s->move.length, 2};
  int64_t strides[4];
  const Reach reach = read_strides(job, strides, sizeof(double), shape, 4);
  s->move.data = (double *)locate(job, buffer, offset, sizeof(double), reach);
  /* With the first step a move, this bounds the work by the memory. */
  require(job, job->error || (double)lanes[0] * lanes[1] * s->move.length * sizeof(double) <= job->buffers[buffer].size,
          "the lanes overlap");
  s->move.slab_step = strides[0] / 8;
  s->move.lane_step = strides[1] / 8;
  s->move.step = strides[2] / 8;
  s->move.imag_step = strides[3] / 8;
}

static void read_kernel_step(Job *job, Step *s, const FftKernel *kernel, int64_t rows) {
  const int buffer = read_integer(job, -1, job->buffer_count - 1);
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER) * sizeof(double);
  s->call.kernel = kernel;
  s->call.table = buffer < 0 ? NULL : locate(job, buffer, offset, sizeof(double), (Reach){0});
  for (int i = 0; i < 2; i++) s->call.pair[i] = read_double(job);
  int64_t *counts = s->call.counts;
  for (int i = 0; i < FFT_COUNTS; i++) counts[i] = read_integer(job, 0, MAX_ROWS);
  const int64_t table_items = s->call.table ? (job->buffers[buffer].size - offset) / ITEM_BYTES : 0;
  require(job, kernel->fits(rows, table_items, counts[0], counts[1], counts[2], counts[3]),
          "a step reaches outside its tile or its table");
}

void run_fft(Job *job, Engine *engine) {
  const FftKernelSet *set = kernels_for(engine);
  Sweep sweep;
  int64_t lanes[2];
  sweep.lanes = read_shape(job, lanes, 2);
  sweep.inner = lanes[1];
  const int64_t rows = sweep.rows = read_integer(job, 1, MAX_ROWS);
  sweep.width = read_integer(job, LANES_PER_LINE, MAX_TILE_ITEMS / rows);
  require(job, sweep.width % LANES_PER_LINE == 0, "a row of the tile does not fill whole vectors");
  const double cost = read_integer(job, 0, MAX_SAFE_INTEGER);
  sweep.step_count = read_integer(job, 1, MAX_FFT_STEPS);
  for (Step *s = sweep.steps; !job->error && s < sweep.steps + sweep.step_count; s++) {
    s->kind = read_integer(job, LOAD, s == sweep.steps ? LOAD : set->count - 1);
    if (s->kind < 0) read_move(job, s, lanes, rows);
    else read_kernel_step(job, s, &set->kernels[s->kind], rows);
  }
  if (job->error) return;

  const int64_t tiles = ceil_divide(sweep.lanes, sweep.width);
  const int threads = threads_for(cost * sweep.lanes * NANOSECONDS_PER_ITEM, min(engine->threads, tiles));
  sweep.buffer_bytes = round_up(rows * sweep.width * ITEM_BYTES, 4096) + SKEW_BYTES;
  const int64_t tile_bytes = threads * (FFT_WORK_BYTES + 2 * sweep.buffer_bytes);
  sweep.scratch = reserve_scratch(job, engine, tile_bytes + threads * sizeof(bool));
  if (job->error) return;
  sweep.has_begun = memset(sweep.scratch + tile_bytes, 0, threads * sizeof(bool));
  run_tasks(run_tile, &sweep, tiles, threads);
}
