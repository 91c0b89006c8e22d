/* Sorts each row of a row-major matrix stably, and gives the first `kept` items of each, or their indices.
 *
 * An item is known by its key, an unsigned number in the same order, and radix.c sorts those. Every address
 * comes from our own scratch space, so items that change under us can spoil only the result. Where the order of
 * equal items cannot show, quicksort.c takes the row instead. The job is:
 *
 *   itemSize, kind, descending, nanFirst, givesIndices, rows, length, kept,
 *   (byteOffset, strides…) of each of the input and the output */
#include <stdlib.h>
#include <string.h>

#include "ndkit.h"
#include "system.h"

enum { UNSIGNED, SIGNED, FLOAT };
enum { BLOCK = 64, TASK_ITEMS = 4096, MIN_SHARE = 1 << 14, MAX_PRIVATE_PAIRS = 1 << 17 };
enum { MAX_KEPT_SCRATCH = 32 << 20, MAX_INSERTED = 8 };

static const double NANOSECONDS_PER_SORTED = 4, NANOSECONDS_PER_SCANNED = 0.2;

/* How an item becomes a key. */
typedef struct {
  bool is_wide, is_float;
  uint64_t flip, nan_key;
} Order;

typedef struct {
  Order order;
  const SortSteps *steps;
  bool gives_indices;
  int64_t rows, length, kept;
  int64_t capacity; /* how many pairs of a row are held at once */
  int64_t rows_per_task;
  Operand input, output;
  Pair *scratch;
  int64_t scratch_per_thread;
} Sort;

typedef struct {
  uint64_t least, greatest;
} Range;

/* One row on its way. A pair's payload is the index of its item, or else the item itself. */
typedef struct {
  const Sort *sort;
  const char *items;
  char *output;
  Pair *pairs, *spare;
  int64_t count;
  bool is_picked; /* whether the pairs already name some of the items; if not, they will stand for all */
  bool carries_items;
  /* For wide items, a pair holds the top 32 bits of `key - least`, and `shift` bits are left over. */
  uint64_t least;
  int shift;
  /* Each thread takes one share of the pairs. */
  int shares;
  int64_t *starts;
  Range *ranges;
} Row;

/* Both zeros have one key, and so have all NaNs. */
#define DEFINE_KEY(name, Bits, INFINITY_BITS)                                         \
  INLINED Bits name(Order order, const char *items, int64_t index) {                  \
    const Bits sign = (Bits)1 << (8 * sizeof(Bits) - 1);                              \
    Bits bits;                                                                        \
    memcpy(&bits, items + index * sizeof bits, sizeof bits);                          \
    if (!order.is_float) return bits ^ (Bits)order.flip;                              \
    const Bits magnitude = bits & ~sign, negative = -(bits >> (8 * sizeof bits - 1)); \
    const Bits key = ((magnitude ^ negative) - negative) ^ (Bits)order.flip;          \
    return magnitude > INFINITY_BITS ? (Bits)order.nan_key : key;                     \
  }
DEFINE_KEY(narrow_key, uint32_t, 0x7f800000u)
DEFINE_KEY(wide_key, uint64_t, 0x7ff0000000000000u)

INLINED uint64_t key_of(Order order, const char *items, int64_t index) {
  return order.is_wide ? wide_key(order, items, index) : narrow_key(order, items, index);
}

static void divide(Row *row, int64_t count) {
  row->starts[0] = 0;
  for (int share = 1; share < row->shares; share++) row->starts[share] = count * share / row->shares;
  row->starts[row->shares] = count;
}

static void for_shares(Task *task, const Row *row) {
  if (row->shares == 1) task(row, 0, 0);
  else run_tasks(task, row, row->shares, row->shares);
}

ALSO_FOR_AVX2 static void measure_wide_keys(const void *context, int64_t share, int thread) {
  (void)thread;
  const Row row = *(const Row *)context;
  const Order order = row.sort->order;
  uint64_t least = UINT64_MAX, greatest = 0;
  for (int64_t i = row.starts[share], end = row.starts[share + 1]; i < end; i++) {
    const uint64_t key = wide_key(order, row.items, row.is_picked ? row.pairs[i].payload : i);
    least = key < least ? key : least;
    greatest = key > greatest ? key : greatest;
  }
  row.ranges[share] = (Range){least, greatest};
}

ALSO_FOR_AVX2 static void fill_wide_pairs(const void *context, int64_t share, int thread) {
  (void)thread;
  const Row row = *(const Row *)context;
  const Order order = row.sort->order;
  for (int64_t i = row.starts[share], end = row.starts[share + 1]; i < end; i++) {
    const int64_t index = row.is_picked ? row.pairs[i].payload : i;
    row.pairs[i] = (Pair){(wide_key(order, row.items, index) - row.least) >> row.shift, index};
  }
}

ALSO_FOR_AVX2 static void fill_narrow_pairs(const void *context, int64_t share, int thread) {
  (void)thread;
  const Row row = *(const Row *)context;
  const Order order = row.sort->order;
  for (int64_t i = row.starts[share], end = row.starts[share + 1]; i < end; i++) {
    const uint32_t payload = row.carries_items ? ((const uint32_t *)row.items)[i] : (uint32_t)i;
    row.pairs[i] = (Pair){narrow_key(order, row.items, i), payload};
  }
}

/* Sorts each run of tied pairs by the bits that their keys left out. */
static void break_ties(const void *context, int64_t share, int thread) {
  (void)thread;
  const Row row = *(const Row *)context;
  const int64_t end = row.starts[share + 1];
  for (int64_t start = row.starts[share], count; start < end; start += count) {
    Pair *run = row.pairs + start, *spare = row.spare + start;
    for (count = 1; start + count < end && run[count].key == run->key;) count++;
    if (count == 1) continue;
    for (int64_t i = 0; i < count; i++) run[i].key = wide_key(row.sort->order, row.items, run[i].payload) - row.least;
    if (sort_pairs(run, spare, count, 1) == spare) memcpy(run, spare, count * sizeof *run);
  }
}

static void sort_by_keys(Row *row) {
  Pair *sorted = sort_pairs(row->pairs, row->spare, row->count, row->shares);
  if (sorted == row->spare) row->spare = row->pairs;
  row->pairs = sorted;
}

static void sort_wide(Row *row) {
  for_shares(measure_wide_keys, row);
  Range all = row->ranges[0];
  for (int share = 1; share < row->shares; share++) {
    if (row->ranges[share].least < all.least) all.least = row->ranges[share].least;
    if (row->ranges[share].greatest > all.greatest) all.greatest = row->ranges[share].greatest;
  }
  row->least = all.least;
  row->shift = 32 - __builtin_clzll((all.greatest - all.least) | UINT32_MAX);
  for_shares(fill_wide_pairs, row);
  sort_by_keys(row);
  if (row->shift == 0) return;

  /* No run may be cut between two shares. */
  for (int share = 1; share < row->shares; share++) {
    int64_t start = max(row->starts[share], row->starts[share - 1]);
    while (start < row->count && row->pairs[start].key == row->pairs[start - 1].key) start++;
    row->starts[share] = start;
  }
  for_shares(break_ties, row);
}

static void put_in_order(Row *row) {
  divide(row, row->count);
  if (row->sort->order.is_wide) {
    sort_wide(row);
    return;
  }
  if (!row->is_picked) for_shares(fill_narrow_pairs, row);
  sort_by_keys(row);
}

/* The start of the first block, from item `start` on, that has a key below `bound`, or is not whole. */
ALSO_FOR_AVX2 static int64_t skip_blocks(Order order, const char *items, int64_t start, int64_t end, uint64_t bound) {
  for (; start + BLOCK <= end; start += BLOCK) {
    if (order.is_wide) {
      uint64_t found = 0;
      for (int i = 0; i < BLOCK; i++) found |= wide_key(order, items, start + i) < bound;
      if (found) break;
    } else {
      uint32_t least = UINT32_MAX;
      for (int i = 0; i < BLOCK; i++) {
        const uint32_t key = narrow_key(order, items, start + i);
        least = key < least ? key : least;
      }
      if (least < bound) break;
    }
  }
  return start;
}

/* Goes through the items that the sorted pairs had no room for. Only one that beats the last of those kept
 * is a candidate, and the pairs are sorted again whenever candidates fill them. Few items get that far, and
 * if all do, each sort still deals with at least half as many new items as it has pairs. */
static void pick_from_rest(Row *row) {
  const Order order = row->sort->order;
  const char *items = row->items;
  const int64_t length = row->sort->length, kept = row->sort->kept, capacity = row->sort->capacity;
  row->is_picked = true;
  for (int64_t i = capacity; i < length;) {
    Pair *pairs = row->pairs;
    const uint64_t bound = key_of(order, items, pairs[kept - 1].payload);
    int64_t count = kept;
    while (i < length && count < capacity) {
      i = skip_blocks(order, items, i, length, bound);
      for (const int64_t end = min(i + BLOCK, length); i < end && count < capacity; i++) {
        const uint64_t key = key_of(order, items, i);
        if (key < bound) pairs[count++] = (Pair){key, i};
      }
    }
    row->count = count;
    put_in_order(row);
  }
}

/* Keeps the first few items of a row by insertion, which few of the others get as far as. */
ALSO_FOR_AVX2 static void pick_few(Row *row) {
  const Order order = row->sort->order;
  const char *items = row->items;
  const int64_t length = row->sort->length, kept = row->sort->kept;
  uint64_t best[MAX_INSERTED], keys[BLOCK], bound = UINT64_MAX;
  Pair *pairs = row->pairs;
  for (int64_t start = 0, count = 0; start < length; start += BLOCK) {
    if (start > 0) start = skip_blocks(order, items, start, length, bound);
    const int size = min(length - start, BLOCK);
    if (order.is_wide) for (int i = 0; i < size; i++) keys[i] = wide_key(order, items, start + i);
    else for (int i = 0; i < size; i++) keys[i] = narrow_key(order, items, start + i);
    for (int i = 0; i < size; i++) {
      if (keys[i] >= bound && count == kept) continue;
      count += count < kept;
      int64_t at = count - 1;
      for (; at > 0 && best[at - 1] > keys[i]; at--) best[at] = best[at - 1], pairs[at] = pairs[at - 1];
      best[at] = keys[i], pairs[at].payload = start + i;
      bound = best[count - 1];
    }
  }
}

ALSO_FOR_AVX2 static void write_output(const void *context, int64_t share, int thread) {
  (void)thread;
  const Row row = *(const Row *)context;
  const int64_t start = row.starts[share], end = row.starts[share + 1];
  if (row.carries_items || row.sort->gives_indices) {
    for (int64_t i = start; i < end; i++) ((uint32_t *)row.output)[i] = row.pairs[i].payload;
  } else if (row.sort->order.is_wide) {
    for (int64_t i = start; i < end; i++) memcpy(row.output + i * 8, row.items + row.pairs[i].payload * 8LL, 8);
  } else {
    for (int64_t i = start; i < end; i++) memcpy(row.output + i * 4, row.items + row.pairs[i].payload * 4LL, 4);
  }
}

static bool sort_unstably(const Row *row) {
  const Sort *s = row->sort;
  if (s->gives_indices || s->kept < s->length) return false;
  /* Its keys are signed. */
  const Coding coding = {s->order.is_float, s->order.flip ^ 1ULL << (s->order.is_wide ? 63 : 31)};
  return quicksort(&(Quicksort){s->steps, coding, row->items, row->output, (char *)row->pairs, s->length}, row->shares);
}

static void sort_rows(const Sort *s, int64_t start, int64_t end, Pair *scratch, int shares) {
  int64_t starts[MAX_THREADS + 1];
  Range ranges[MAX_THREADS];
  Row row = {s, .pairs = scratch, .spare = scratch + s->capacity, .shares = shares, .starts = starts, .ranges = ranges};
  const bool inserts = s->kept <= min(MAX_INSERTED, s->length / MAX_INSERTED);
  row.carries_items = !s->gives_indices && !s->order.is_wide && s->capacity == s->length && !inserts;
  for (int64_t index = start; index < end; index++) {
    row.items = s->input.data + index * s->input.strides[0];
    row.output = s->output.data + index * s->output.strides[0];
    if (sort_unstably(&row)) continue;
    row.count = s->capacity;
    row.is_picked = false;
    if (inserts) pick_few(&row);
    else put_in_order(&row);
    if (!inserts && s->capacity < s->length) pick_from_rest(&row);
    divide(&row, s->kept);
    for_shares(write_output, &row);
  }
}

static void run_task(const void *context, int64_t task, int thread) {
  const Sort *s = context;
  const int64_t start = task * s->rows_per_task;
  sort_rows(s, start, min(start + s->rows_per_task, s->rows), s->scratch + thread * s->scratch_per_thread, 1);
}

static Order read_order(Job *job) {
  const int64_t item_size = read_integer(job, 4, 8), kind = read_integer(job, UNSIGNED, FLOAT);
  const bool descending = read_integer(job, 0, 1), nan_first = read_integer(job, 0, 1);
  require(job, item_size == 4 || item_size == 8, "the items to sort have neither 4 bytes nor 8");
  const uint64_t sign = 1ULL << (8 * item_size - 1);
  const uint64_t flip = (kind == UNSIGNED ? 0 : sign) ^ (descending ? UINT64_MAX : 0);
  return (Order){item_size == 8, kind == FLOAT, flip, nan_first ? 0 : UINT64_MAX};
}

static void read_rows(Job *job, int buffer, Operand *operand, int64_t item_size, int64_t rows, int64_t length) {
  read_real_operand(job, buffer, operand, item_size, (int64_t[]){rows, length}, 2);
  const bool is_dense = operand->strides[0] == length * item_size && operand->strides[1] == item_size;
  require(job, is_dense, "an operand of the sort is not in row-major order");
}

void run_sort(Job *job, Engine *engine) {
  Sort s = {.order = read_order(job)};
  const int64_t item_size = s.order.is_wide ? 8 : 4;
  s.steps = s.order.is_wide ? engine->isa.wide_sort : engine->isa.narrow_sort;
  s.gives_indices = read_integer(job, 0, 1);
  s.rows = read_integer(job, 1, 1LL << 53);
  s.length = read_integer(job, 1, INT32_MAX);
  s.kept = read_integer(job, 1, s.length);
  read_rows(job, 0, &s.input, item_size, s.rows, s.length);
  read_rows(job, 1, &s.output, s.gives_indices ? 4 : item_size, s.rows, s.kept);
  if (job->error) return;

  /* Picking pays only if most of the items can be passed over. */
  s.capacity = s.kept + max(s.kept, MIN_CANDIDATES);
  if (s.capacity > s.length / 2) s.capacity = s.length;
  const double per_row = s.capacity * NANOSECONDS_PER_SORTED + s.length * NANOSECONDS_PER_SCANNED;
  const int threads = threads_for(s.rows * per_row, engine->threads);
  /* Threads share each row where there are few, or where scratch space for every thread would be too much. */
  const int shares = max(min(threads, s.capacity / MIN_SHARE), 1);
  const bool shares_rows = s.capacity > MAX_PRIVATE_PAIRS || shares > s.rows;
  s.scratch_per_thread = round_up(2 * s.capacity, CACHE_LINE);
  const size_t size = (shares_rows ? 1 : min(threads, s.rows)) * s.scratch_per_thread * sizeof(Pair);
  s.scratch = (Pair *)reserve_scratch(job, engine, size);
  if (job->error) return;
  advise_huge_pages(s.scratch, size);

  s.rows_per_task = ceil_divide(TASK_ITEMS, s.length);
  if (shares_rows) sort_rows(&s, 0, s.rows, s.scratch, shares);
  else run_tasks(run_task, &s, ceil_divide(s.rows, s.rows_per_task), threads);

  if (size > MAX_KEPT_SCRATCH) {
    free(engine->scratch);
    engine->scratch = NULL;
    engine->scratch_size = 0;
  }
}
