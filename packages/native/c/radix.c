/* A stable sort of pairs by their 32-bit keys, in linear time.
 *
 * Only the bits in which keys can differ are looked at. A long list is first split by the highest of them
 * into buckets that fit the cache, which are shared among the threads. Those are sorted a digit at a time,
 * from the lowest up. In a short list, each pair's place is simply counted. */
#include <stdlib.h>
#include <string.h>

#include "ndkit.h"

enum { DIGIT_BITS = 11, BUCKETS = 1 << DIGIT_BITS };
enum { LANES = 16, MAX_COUNTED = 128, MIN_SHARE = 1 << 14, MAX_CACHED = 1 << 16, MAX_SHARES = 32 };

/* The digit of a key is `(key - least) >> shift & mask`. */
typedef struct {
  uint32_t least, shift, mask;
} Digit;

typedef struct {
  uint32_t least, greatest;
  bool is_sorted;
} Survey;

static int bit_length(uint32_t number) { return 32 - __builtin_clz(number); }

static inline uint32_t digit_of(Digit digit, Pair pair) { return (pair.key - digit.least) >> digit.shift & digit.mask; }

/* Quadratic, but with no branch to mispredict, and many comparisons to an instruction. */
ALSO_FOR_AVX2 static void sort_by_counting(const Pair *restrict pairs, Pair *restrict sorted, int count) {
  int32_t keys[MAX_COUNTED + LANES], lesser[MAX_COUNTED];
  uint8_t tied[MAX_COUNTED] = {0};
  /* Vector units compare signed numbers. */
  for (int i = 0; i < count; i++) keys[i] = pairs[i].key ^ INT32_MIN;
  memset(keys + count, 0, LANES * sizeof *keys);
  for (int first = 0; first < count; first += LANES) {
    int32_t totals[LANES] = {0};
    for (int i = 0; i < count; i++) {
      _Pragma("GCC unroll 4") for (int lane = 0; lane < LANES; lane++) totals[lane] += keys[i] < keys[first + lane];
    }
    memcpy(lesser + first, totals, sizeof totals);
  }
  for (int i = 0; i < count; i++) sorted[lesser[i] + tied[lesser[i]]++] = pairs[i];
}

/* Looks at pairs `start` to `end`, and at the one before them. */
ALSO_FOR_AVX2 static Survey survey_keys(const Pair *pairs, int64_t start, int64_t end) {
  start = max(start, 1);
  uint32_t least = pairs[start - 1].key, greatest = least, falls = 0;
  for (int64_t i = start; i < end; i++) {
    const uint32_t key = pairs[i].key;
    least = key < least ? key : least;
    greatest = key > greatest ? key : greatest;
    falls |= key < pairs[i - 1].key;
  }
  return (Survey){least, greatest, !falls};
}

static void count_digits(const Pair *pairs, int64_t count, Digit digit, uint32_t *restrict counts) {
  memset(counts, 0, (digit.mask + 1) * sizeof *counts);
  _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++) counts[digit_of(digit, pairs[i])]++;
}

/* Moves each pair to the next of the places for its digit. */
static void distribute(const Pair *pairs, int64_t count, Digit digit, uint32_t *restrict places, Pair *restrict target) {
  _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++) target[places[digit_of(digit, pairs[i])]++] = pairs[i];
}

/* Where one digit is common, each of its steps waits for the last. Doing both jobs at once hides that wait. */
static void distribute_and_count(const Pair *pairs, int64_t count, Digit digit, uint32_t *restrict places,
                                 Pair *restrict target, Digit next, uint32_t *restrict counts) {
  memset(counts, 0, (next.mask + 1) * sizeof *counts);
  _Pragma("GCC unroll 2") for (int64_t i = 0; i < count; i++) {
    const Pair pair = pairs[i];
    target[places[digit_of(digit, pair)]++] = pair;
    counts[digit_of(next, pair)]++;
  }
}

static Pair *sort_by_digits(Pair *pairs, Pair *spare, int64_t count, Survey survey) {
  /* A digit with many more values than there are pairs would spend its time on empty counts. */
  const int bits = bit_length(survey.greatest - survey.least);
  const int width = ceil_divide(bits, ceil_divide(bits, min(bit_length(count), DIGIT_BITS)));
  uint32_t counts[BUCKETS], places[BUCKETS];
  Digit digit = {survey.least, 0, (1 << width) - 1};
  count_digits(pairs, count, digit, counts);
  for (Digit next = digit; (int)digit.shift < bits; digit = next) {
    for (uint32_t value = 0, place = 0; value <= digit.mask; value++) {
      places[value] = place;
      place += counts[value];
    }
    next.shift += width;
    if ((int)next.shift < bits) distribute_and_count(pairs, count, digit, places, spare, next, counts);
    else distribute(pairs, count, digit, places, spare);
    Pair *const vacated = pairs;
    pairs = spare;
    spare = vacated;
  }
  return pairs;
}

/* The split of a long list into buckets. Each thread deals out one share of the list. */
typedef struct {
  Pair *pairs, *buckets;
  int64_t count, shares;
  Survey *surveys;
  Digit digit;
  uint32_t (*places)[BUCKETS]; /* for each share */
  int64_t spare_per_thread;
} Split;

static int64_t share_start(const Split *s, int64_t share) { return s->count * share / s->shares; }
static int64_t share_size(const Split *s, int64_t share) { return share_start(s, share + 1) - share_start(s, share); }

static void survey_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Split *s = context;
  s->surveys[share] = survey_keys(s->pairs, share_start(s, share), share_start(s, share + 1));
}

static void count_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Split *s = context;
  count_digits(s->pairs + share_start(s, share), share_size(s, share), s->digit, s->places[share]);
}

static void distribute_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Split *s = context;
  distribute(s->pairs + share_start(s, share), share_size(s, share), s->digit, s->places[share], s->buckets);
}

/* Once all is dealt out, the last share's place in each bucket has reached the start of the next. */
static int64_t bucket_start(const Split *s, int64_t bucket) {
  return bucket == 0 ? 0 : s->places[s->shares - 1][bucket - 1];
}
static int64_t bucket_size(const Split *s, int64_t bucket) { return bucket_start(s, bucket + 1) - bucket_start(s, bucket); }

static void sort_bucket(const Split *s, int64_t bucket, Pair *spare, int threads) {
  Pair *pairs = s->buckets + bucket_start(s, bucket);
  const int64_t count = bucket_size(s, bucket);
  if (sort_pairs(pairs, spare, count, threads) == spare) memcpy(pairs, spare, count * sizeof *pairs);
}

/* The list has been vacated, so each thread has a part of it as spare room, which stays in its cache. */
static void sort_small_bucket(const void *context, int64_t bucket, int thread) {
  const Split *s = context;
  if (bucket_size(s, bucket) <= s->spare_per_thread) sort_bucket(s, bucket, s->pairs + thread * s->spare_per_thread, 1);
}

/* Each split uses up a whole digit, so the recursion is at most three deep. */
static Pair *sort_by_splitting(Split *s) {
  const int threads = s->shares;
  Survey surveys[MAX_SHARES];
  s->surveys = surveys;
  run_tasks(survey_share, s, s->shares, threads);
  Survey all = s->surveys[0];
  for (int share = 1; share < s->shares; share++) {
    const Survey one = s->surveys[share];
    all = (Survey){min(all.least, one.least), max(all.greatest, one.greatest), all.is_sorted && one.is_sorted};
  }
  if (all.is_sorted) return s->pairs;

  s->digit = (Digit){all.least, max(bit_length(all.greatest - all.least) - DIGIT_BITS, 0), BUCKETS - 1};
  run_tasks(count_share, s, s->shares, threads);
  for (uint32_t bucket = 0, place = 0; bucket < BUCKETS; bucket++) {
    for (int share = 0; share < s->shares; share++) {
      const uint32_t size = s->places[share][bucket];
      s->places[share][bucket] = place;
      place += size;
    }
  }
  run_tasks(distribute_share, s, s->shares, threads);
  if (s->digit.shift == 0) return s->buckets;

  s->spare_per_thread = s->count / threads;
  run_tasks(sort_small_bucket, s, BUCKETS, threads);
  for (int bucket = 0; bucket < BUCKETS; bucket++) {
    if (bucket_size(s, bucket) > s->spare_per_thread) sort_bucket(s, bucket, s->pairs, threads);
  }
  return s->buckets;
}

Pair *sort_pairs(Pair *pairs, Pair *spare, int64_t count, int threads) {
  if (count < 2) return pairs;
  if (count <= MAX_COUNTED) {
    sort_by_counting(pairs, spare, count);
    return spare;
  }
  threads = max(min(threads, min(count / MIN_SHARE, MAX_SHARES)), 1);
  if (threads > 1 || count > MAX_CACHED) {
    /* The places would crowd a small stack. If there is no memory for them, the sort is only slower. */
    Split split = {pairs, spare, count, threads, .places = malloc(threads * sizeof *split.places)};
    Pair *sorted = split.places ? sort_by_splitting(&split) : NULL;
    free(split.places);
    if (sorted) return sorted;
  }
  const Survey survey = survey_keys(pairs, 0, count);
  return survey.is_sorted ? pairs : sort_by_digits(pairs, spare, count, survey);
}
