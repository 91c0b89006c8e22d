/* Copies the slabs that a list of picks names out of an array, or into it. The job is:
 *
 *   action, itemSize, ndim, shape…, place, lowest, span, wraps,
 *   (byteOffset, strides…) of the whole array and of the part, (byteOffset, stride) of the picks
 *
 * The action is to read, to write, or to add dense slabs of floats. The part has that shape. Along axis `place` it has a
 * slab for each int32 pick, and there the whole array has `span` positions, of which the first belongs to the pick
 * `lowest`. If it wraps, the picks are a user's: a negative one counts from the end, and one that is out of range fails
 * the job's check before the whole array is written. */
#include <stdatomic.h>
#include <string.h>

#include "copy.h"

/* Picks lead anywhere, so in an array that outgrows the cache, the first lines of a later slab are asked for early. */
enum { SLABS_AHEAD = 4, PREFETCHED_BYTES = 1024, MIN_BYTES_TO_PREFETCH = 1 << 19 };
enum { TASKS_PER_THREAD = 4, BLOCK_PICKS = 1024 };

/* Rough costs, good enough to tell whether threads would pay. */
static const double NANOSECONDS_PER_SLAB = 0.4, NANOSECONDS_PER_BYTE_PICKED = 0.03;

typedef enum { READ, WRITE, ADD } Action;

typedef struct {
  Action action;
  int ndim, place;
  int64_t shape[MAX_AXES];
  int64_t lowest, span;
  int64_t wrap; /* what is added to a negative position */
  Operand whole, part;
  const int32_t *picks;
  int64_t run; /* the bytes of a slab that is dense on both sides, or else 0 */
  int64_t slab_count, slabs_per_task;
  bool prefetches;
  atomic_bool *strayed;
} Gather;

/* Some of the picks, checked and counted from the start. It is a copy, since another thread may change the user's. */
typedef struct {
  int64_t first, count;
  int32_t picks[BLOCK_PICKS];
} Block;

/* Whether some picks are all in range. If so, `wrapped` says whether any counts from the end. */
INLINED bool survey_picks(const Gather *g, const int32_t *picks, int64_t count, bool *wrapped) {
  int32_t least = INT32_MAX, most = INT32_MIN;
  for (int64_t i = 0; i < count; i++) {
    least = picks[i] < least ? picks[i] : least;
    most = picks[i] > most ? picks[i] : most;
  }
  *wrapped = least < g->lowest;
  return least - g->lowest >= -g->wrap && most - g->lowest < g->span;
}

ALSO_FOR_AVX2 static bool are_in_range(const Gather *g) {
  bool wrapped;
  return survey_picks(g, g->picks, g->shape[g->place], &wrapped);
}

/* If so, no two picks lead to the same slab. */
ALSO_FOR_AVX2 static bool picks_ascend(const Gather *g) {
  const int64_t count = g->shape[g->place];
  int falls = g->picks[0] < g->lowest;
  for (int64_t first = 1; !falls && first < count; first += BLOCK_PICKS) {
    for (int64_t i = first, end = min(first + BLOCK_PICKS, count); i < end; i++) falls |= g->picks[i] <= g->picks[i - 1];
  }
  return !falls;
}

/* Returns false if a pick is out of range. */
ALSO_FOR_AVX2 static bool fill_block(const Gather *g, Block *block, int64_t first, int64_t count) {
  block->first = first, block->count = count;
  int32_t *picks = memcpy(block->picks, g->picks + first, count * sizeof *picks);
  __asm__ volatile("" ::: "memory");
  bool wrapped;
  if (!survey_picks(g, picks, count, &wrapped)) return false;
  const int32_t lowest = g->lowest;
  const uint32_t wrap = g->wrap;
  for (int64_t i = 0; wrapped && i < count; i++) picks[i] += picks[i] < lowest ? wrap : 0;
  return true;
}

INLINED void prefetch_slab(const char *slab, int64_t run) {
  for (int64_t at = 0; at < min(run, PREFETCHED_BYTES); at += CACHE_LINE) __builtin_prefetch(slab + at);
}

INLINED void add_floats(char *totals, const char *terms, int64_t bytes, int64_t size) {
  typedef double Double __attribute__((aligned(4)));
  if (size == 4) {
    for (int64_t i = 0; i < bytes / 4; i++) ((float *)totals)[i] += ((const float *)terms)[i];
  } else {
    for (int64_t i = 0; i < bytes / 8; i++) ((Double *)totals)[i] += ((const Double *)terms)[i];
  }
}

/* `origin` is where the pick 0 would lead, which need not be inside the array. */
INLINED char *slab_at(uintptr_t origin, int32_t pick, int64_t stride) { return (char *)(origin + pick * stride); }

INLINED void move_run(char *picked, char *listed, const int64_t run, int64_t item_size, const Action action) {
  char *target = action == READ ? listed : picked, *source = action == READ ? picked : listed;
  if (action == ADD) add_floats(target, source, run, item_size);
  else if (run <= CACHE_LINE) memcpy(target, source, run);
  else copy_bytes(target, source, run);
}

/* Slabs of a few bytes. Inlined with a constant `run`, each memcpy is a single move. */
INLINED void move_items(const Gather *g, const Block *block, uintptr_t origin, char *part, const int64_t run, const Action action) {
  const int64_t stride = g->whole.strides[g->place], step = g->part.strides[g->place];
  const int64_t count = block->count, size = g->whole.item_size;
  if (action != ADD && stride == run && step == run) {
    _Pragma("GCC unroll 8") for (int64_t i = 0; i < count; i++) {
      /* A vector gather is no quicker, and far slower on some processors. */
      __asm__ volatile("");
      move_run(slab_at(origin, block->picks[i], run), part + i * run, run, size, action);
    }
    return;
  }
  _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++) {
    move_run(slab_at(origin, block->picks[i], stride), part + i * step, run, size, action);
  }
}

INLINED void move_slabs(const Gather *g, const Block *block, uintptr_t origin, char *part, const Action action) {
  const int64_t stride = g->whole.strides[g->place], step = g->part.strides[g->place], run = g->run;
  const int64_t count = block->count, prefetched = g->prefetches ? count : 0;
  const int inner = g->place + 1;
  const Operand *to = action == READ ? &g->part : &g->whole, *from = action == READ ? &g->whole : &g->part;
  for (int64_t i = 0; i < min(prefetched, SLABS_AHEAD); i++) prefetch_slab(slab_at(origin, block->picks[i], stride), run);
  for (int64_t i = 0; i < count; i++) {
    if (i + SLABS_AHEAD < prefetched) prefetch_slab(slab_at(origin, block->picks[i + SLABS_AHEAD], stride), run);
    char *picked = slab_at(origin, block->picks[i], stride), *listed = part + i * step;
    if (run != 0) {
      move_run(picked, listed, run, to->item_size, action);
    } else {
      copy_box(action == READ ? listed : picked, to->strides + inner, action == READ ? picked : listed,
               from->strides + inner, g->shape + inner, g->ndim - inner, to->item_size);
    }
  }
}

INLINED void move_block(const Gather *g, const Block *block, char *whole, char *part, const Action action) {
  const uintptr_t origin = (uintptr_t)whole - g->lowest * g->whole.strides[g->place];
  part += block->first * g->part.strides[g->place];
  if (g->run == 1) move_items(g, block, origin, part, 1, action);
  else if (g->run == 2) move_items(g, block, origin, part, 2, action);
  else if (g->run == 4) move_items(g, block, origin, part, 4, action);
  else if (g->run == 8) move_items(g, block, origin, part, 8, action);
  else if (g->run == 16) move_items(g, block, origin, part, 16, action);
  else move_slabs(g, block, origin, part, action);
}

/* A task is a range of slabs, counted through the axes up to and including that of the picks. */
static void run_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Gather *g = context;
  const int64_t count = g->shape[g->place], start = task * g->slabs_per_task;
  char *whole = g->whole.data, *part = g->part.data;
  int64_t index[MAX_AXES], rest = start / count;
  for (int axis = g->place - 1; axis >= 0; axis--) {
    index[axis] = rest % g->shape[axis];
    rest /= g->shape[axis];
    whole += index[axis] * g->whole.strides[axis];
    part += index[axis] * g->part.strides[axis];
  }
  Block block;
  block.first = block.count = 0;
  for (int64_t left = min(g->slabs_per_task, g->slab_count - start), first = start % count; left > 0; first = 0) {
    const int64_t end = min(count, first + left);
    for (int64_t at = first; at < end; at += BLOCK_PICKS) {
      /* A short list is checked once for all the rows that it picks from. */
      const int64_t picks = min(end - at, BLOCK_PICKS);
      if ((block.first != at || block.count != picks) && !fill_block(g, &block, at, picks)) {
        *g->strayed = true;
        return;
      }
      if (g->action == READ) move_block(g, &block, whole, part, READ);
      else if (g->action == WRITE) move_block(g, &block, whole, part, WRITE);
      else move_block(g, &block, whole, part, ADD);
    }
    left -= end - first;
    for (int axis = g->place - 1; axis >= 0; axis--) {
      const bool wraps = ++index[axis] == g->shape[axis];
      const int64_t moves = wraps ? 1 - g->shape[axis] : 1;
      whole += moves * g->whole.strides[axis];
      part += moves * g->part.strides[axis];
      if (!wraps) break;
      index[axis] = 0;
    }
  }
}

void run_gather(Job *job, Engine *engine) {
  atomic_bool strayed = false;
  Gather g;
  g.strayed = &strayed;
  g.action = read_integer(job, READ, ADD);
  const int64_t item_size = read_integer(job, 1, 16);
  require(job, (item_size & (item_size - 1)) == 0, "an item size is not a power of two");
  g.ndim = read_integer(job, 1, MAX_AXES);
  const int64_t items = read_shape(job, g.shape, g.ndim);
  g.place = read_integer(job, 0, g.ndim - 1);
  g.lowest = read_integer(job, INT32_MIN, INT32_MAX);
  g.span = read_integer(job, 1, 1LL << 32);
  g.wrap = read_integer(job, 0, 1) * g.span;
  require(job, g.lowest + g.wrap <= 1LL << 31, "a pick that counts from the end could lead past the greatest int32");
  if (job->error) return;

  int64_t reachable[MAX_AXES];
  for (int axis = 0; axis < g.ndim; axis++) reachable[axis] = axis == g.place ? g.span : g.shape[axis];
  Operand picks;
  read_operand(job, 0, &g.whole, item_size, reachable, g.ndim);
  read_operand(job, 1, &g.part, item_size, g.shape, g.ndim);
  read_operand(job, 2, &picks, sizeof *g.picks, &g.shape[g.place], 1);
  require(job, picks.strides[0] == sizeof *g.picks, "the picks are not in row-major order");
  if (job->error) return;
  g.picks = (const int32_t *)picks.data;
  if (g.wrap && g.action != READ && !are_in_range(&g)) {
    job->answer = CHECK_FAILED;
    return;
  }

  int64_t bytes = item_size;
  bool is_dense = true;
  for (int axis = g.ndim - 1; axis > g.place; axis--) {
    is_dense &= g.whole.strides[axis] == bytes && g.part.strides[axis] == bytes;
    bytes *= g.shape[axis];
  }
  require(job, g.action != ADD || (is_dense && (item_size == 4 || item_size == 8)), "the slabs to add are not dense floats");
  if (job->error) return;
  g.run = is_dense ? bytes : 0;
  g.prefetches = g.run >= CACHE_LINE && (double)g.span * items / g.shape[g.place] * item_size >= MIN_BYTES_TO_PREFETCH;
  g.slab_count = items / (bytes / item_size);

  const double nanoseconds = g.slab_count * (NANOSECONDS_PER_SLAB + bytes * NANOSECONDS_PER_BYTE_PICKED);
  int threads = threads_for(nanoseconds, engine->threads);
  /* One thread writes in the order of the picks, so that the last of two equal ones wins. */
  if (threads > 1 && g.action != READ && !picks_ascend(&g)) threads = 1;
  g.slabs_per_task = threads == 1 ? g.slab_count : ceil_divide(g.slab_count, threads * TASKS_PER_THREAD);
  run_tasks(run_task, &g, threads == 1 ? 1 : ceil_divide(g.slab_count, g.slabs_per_task), threads);
  if (strayed && g.wrap) job->answer = CHECK_FAILED;
  else require(job, !strayed, "a pick is out of range");
}
