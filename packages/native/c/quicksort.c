/* Sorts a row of items whose equals cannot be told apart, so that the sort need not be stable.
 *
 * Keys pass back and forth between the output and a spare row, and are split about a pivot each time, until a
 * piece fits the registers. sort-steps.c has the loops. No address depends on a key, only on counts of keys. */
#include <stdatomic.h>

#include "ndkit.h"

enum { MAX_PIECES = 256, PIECES_PER_THREAD = 8, ENCODED_ITEMS = 1 << 15 };
/* A split that is more uneven than this was a bad one. Long pieces are worth a better sample. */
enum { WORST_SHARE = 16, FEW_SAMPLES = 16, MANY_SAMPLES = 64, LONG_PIECE = 1 << 13 };

typedef struct {
  int64_t start, count;
  int64_t least, greatest; /* bounds on its keys */
  bool is_in_spare, follows_bad_split;
} Piece;

typedef struct {
  const Quicksort *row;
  atomic_bool *is_ambiguous;
  const Piece *pieces;
  Piece *halves;
} Round;

static char *output_of(const Quicksort *q, Piece piece) { return q->output + piece.start * q->steps->key_size; }

static char *keys_of(const Quicksort *q, Piece piece) {
  return (piece.is_in_spare ? q->spare : q->output) + piece.start * q->steps->key_size;
}

static bool needs_splitting(const Quicksort *q, Piece piece) {
  return piece.count > q->steps->few && piece.least < piece.greatest;
}

/* After a bad split the range of the keys is halved instead, which no input can stretch past 64 times. */
static int64_t choose_pivot(const Quicksort *q, Piece piece) {
  if (piece.follows_bad_split) return piece.greatest - ((uint64_t)piece.greatest - piece.least) / 2;
  const int samples = piece.count < LONG_PIECE ? FEW_SAMPLES : MANY_SAMPLES;
  const int64_t median = q->steps->sample_median(keys_of(q, piece), piece.count, samples);
  /* If the median is the least key, all of those go to the left, where they are then finished. */
  return min(max(median, piece.least + 1), piece.greatest);
}

static void split(const Quicksort *q, Piece piece, Piece halves[2]) {
  const int64_t pivot = choose_pivot(q, piece);
  const char *keys = keys_of(q, piece);
  piece.is_in_spare = !piece.is_in_spare;
  const int64_t below = q->steps->partition(keys, keys_of(q, piece), piece.count, pivot), above = piece.count - below;
  const bool is_bad = !piece.follows_bad_split && min(below, above) < piece.count / WORST_SHARE;
  halves[0] = (Piece){piece.start, below, piece.least, pivot - 1, piece.is_in_spare, is_bad};
  halves[1] = (Piece){piece.start + below, above, pivot, piece.greatest, piece.is_in_spare, is_bad};
}

static void finish(const Quicksort *q, Piece piece) {
  while (needs_splitting(q, piece)) {
    Piece halves[2];
    split(q, piece, halves);
    const int shorter = halves[1].count < halves[0].count;
    finish(q, halves[shorter]);
    piece = halves[!shorter];
  }
  if (piece.least == piece.greatest) q->steps->fill(q->coding, piece.least, output_of(q, piece), piece.count);
  else q->steps->sort_few(q->coding, keys_of(q, piece), output_of(q, piece), piece.count);
}

static void encode_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Round *round = context;
  const Quicksort *q = round->row;
  const int64_t start = task * ENCODED_ITEMS, offset = start * q->steps->key_size;
  if (*round->is_ambiguous) return;
  if (!q->steps->encode(q->coding, q->items + offset, q->output + offset, min(ENCODED_ITEMS, q->count - start))) {
    *round->is_ambiguous = true;
  }
}

static void split_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Round *round = context;
  Piece *halves = &round->halves[2 * task];
  halves[0] = round->pieces[task];
  halves[1] = (Piece){0};
  if (needs_splitting(round->row, halves[0])) split(round->row, halves[0], halves);
}

static void finish_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Round *round = context;
  finish(round->row, round->pieces[task]);
}

/* Splits every piece in turn, until there are enough to keep the threads busy. */
static void finish_in_parallel(const Quicksort *q, Piece whole, int threads) {
  Piece lists[2][MAX_PIECES];
  lists[0][0] = whole;
  int count = 1, list = 0;
  for (; count < min(threads * PIECES_PER_THREAD, MAX_PIECES); count *= 2, list = !list) {
    run_tasks(split_task, &(Round){q, .pieces = lists[list], .halves = lists[!list]}, count, threads);
  }
  run_tasks(finish_task, &(Round){q, .pieces = lists[list]}, count, threads);
}

bool quicksort(const Quicksort *q, int threads) {
  if (q->steps->few == 0) return false;
  atomic_bool is_ambiguous = false;
  run_tasks(encode_task, &(Round){q, &is_ambiguous}, ceil_divide(q->count, ENCODED_ITEMS), threads);
  if (is_ambiguous) return false;
  const int64_t greatest = q->steps->key_size == 4 ? INT32_MAX : INT64_MAX;
  const Piece whole = {0, q->count, ~greatest, greatest};
  if (threads == 1) finish(q, whole);
  else finish_in_parallel(q, whole, threads);
  return true;
}
