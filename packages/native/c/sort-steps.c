/* The vector steps of quicksort.c. This file is compiled for each instruction set and each width of key. */
#include <string.h>

#include "ndkit.h"

#define STEPS FOR_ISA(JOIN(sort_steps, KEY_BITS))

#ifndef __AVX2__
/* Without an instruction that packs chosen lanes together, radix.c is the quicker. */
const SortSteps STEPS = {0};
#else
#include <immintrin.h>

#if KEY_BITS == 32
typedef int32_t Key;
#define KEY_MAX INT32_MAX
#define INFINITY_BITS 0x7f800000
#define ON_KEYS(name) name##_epi32
#define MASK_OF_KEYS(name) name##_epi32_mask
#else
typedef int64_t Key;
#define KEY_MAX INT64_MAX
#define INFINITY_BITS 0x7ff0000000000000
#define ON_KEYS(name) name##_epi64
#define MASK_OF_KEYS(name) name##_epi64_mask
#endif

typedef Key Keys __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(Key)), may_alias));
typedef int32_t Words __attribute__((vector_size(VECTOR_BYTES)));

enum { LANES = VECTOR_BYTES / sizeof(Key), KEY_WORDS = sizeof(Key) / 4, MAX_VECTORS = 16 };

#ifdef __clang__
#define EVERY(index, count) UNROLLED for (int index = 0; index < (count); index++)
#else
#define EVERY(index, count) _Pragma("GCC unroll 16") for (int index = 0; index < (count); index++)
#endif

INLINED Words word_numbers(void) {
  Words numbers;
  EVERY(word, VECTOR_BYTES / 4) numbers[word] = word;
  return numbers;
}

#ifdef __AVX512F__
INLINED Keys blend(Words mask, Keys chosen, Keys other) {
  return (Keys)_mm512_mask_mov_epi32((__m512i)other, _mm512_movepi32_mask((__m512i)mask), (__m512i)chosen);
}

INLINED Keys permute(Keys keys, Words picks) { return (Keys)_mm512_permutexvar_epi32((__m512i)picks, (__m512i)keys); }
INLINED Keys lesser(Keys a, Keys b) { return (Keys)ON_KEYS(_mm512_min)((__m512i)a, (__m512i)b); }
INLINED Keys greater(Keys a, Keys b) { return (Keys)ON_KEYS(_mm512_max)((__m512i)a, (__m512i)b); }

INLINED Keys load_first(const Key *keys, int count) {
  return (Keys)ON_KEYS(_mm512_mask_loadu)((__m512i)((Keys){0} + KEY_MAX), (1u << count) - 1, keys);
}

INLINED void store_first(Key *target, int count, Keys keys) {
  ON_KEYS(_mm512_mask_storeu)(target, (1u << count) - 1, (__m512i)keys);
}

/* Moves the keys below the pivot, in their order, to the first lanes. Returns how many they are. */
INLINED int pack(Keys *keys, Keys pivot) {
  const __m512i all = (__m512i)*keys;
  const unsigned below = MASK_OF_KEYS(_mm512_cmplt)(all, (__m512i)pivot);
  const Keys others = (Keys)ON_KEYS(_mm512_mask_compress)(all, ~below, all);
  const Keys reversed = permute(others, word_numbers() ^ (LANES - 1) * KEY_WORDS);
  *keys = (Keys)ON_KEYS(_mm512_mask_compress)((__m512i)reversed, below, all);
  return __builtin_popcount(below);
}
#else
INLINED Keys blend(Words mask, Keys chosen, Keys other) {
  return (Keys)_mm256_blendv_ps((__m256)other, (__m256)chosen, (__m256)mask);
}

INLINED Keys permute(Keys keys, Words picks) { return (Keys)_mm256_permutevar8x32_epi32((__m256i)keys, (__m256i)picks); }
#if KEY_BITS == 32
INLINED Keys lesser(Keys a, Keys b) { return (Keys)_mm256_min_epi32((__m256i)a, (__m256i)b); }
INLINED Keys greater(Keys a, Keys b) { return (Keys)_mm256_max_epi32((__m256i)a, (__m256i)b); }
#else
INLINED Keys lesser(Keys a, Keys b) { return blend((Words)(b < a), b, a); }
INLINED Keys greater(Keys a, Keys b) { return blend((Words)(b < a), a, b); }
#endif

INLINED Keys load_first(const Key *keys, int count) {
  const Words mask = word_numbers() < count * KEY_WORDS;
  return blend(mask, (Keys)_mm256_maskload_epi32((const int *)keys, (__m256i)mask), (Keys){0} + KEY_MAX);
}

INLINED void store_first(Key *target, int count, Keys keys) {
  _mm256_maskstore_epi32((int *)target, (__m256i)(word_numbers() < count * KEY_WORDS), (__m256i)keys);
}

/* For each set of the eight words, their numbers and then those of the others, in four bits each. */
#define BIT_COUNT(set) __builtin_popcount(set)
#define BELOW(word) ((1 << (word)) - 1)
#define PLACE(set, word) \
  ((set) >> (word) & 1 ? BIT_COUNT((set) & BELOW(word)) : BIT_COUNT(set) + BIT_COUNT(~(set) & BELOW(word)))
#define PICK(set, word) ((uint32_t)(word) << 4 * PLACE(set, word))
#define PICKS(s) (PICK(s, 1) | PICK(s, 2) | PICK(s, 3) | PICK(s, 4) | PICK(s, 5) | PICK(s, 6) | PICK(s, 7))
#define PICKS_4(s) PICKS(s), PICKS(s + 1), PICKS(s + 2), PICKS(s + 3)
#define PICKS_16(s) PICKS_4(s), PICKS_4(s + 4), PICKS_4(s + 8), PICKS_4(s + 12)
#define PICKS_64(s) PICKS_16(s), PICKS_16(s + 16), PICKS_16(s + 32), PICKS_16(s + 48)
static const uint32_t PACKINGS[256] = {PICKS_64(0), PICKS_64(64), PICKS_64(128), PICKS_64(192)};

INLINED int pack(Keys *keys, Keys pivot) {
  const int below = _mm256_movemask_ps((__m256)(*keys < pivot));
  *keys = permute(*keys, ((Words){0} + (int32_t)PACKINGS[below]) >> 4 * word_numbers());
  return BIT_COUNT(below) / KEY_WORDS;
}
#endif

static bool encode(Coding coding, const char *items, char *keys, int64_t count) {
  const Key magnitude = coding.is_float ? KEY_MAX : 0;
  Key is_ambiguous = 0;
  for (int64_t i = 0; i < count; i++) {
    const Key bits = ((const Key *)items)[i];
    is_ambiguous |= (bits == ~KEY_MAX) | ((bits & KEY_MAX) > INFINITY_BITS);
    ((Key *)keys)[i] = bits ^ (bits >> (KEY_BITS - 1) & magnitude) ^ (Key)coding.flip;
  }
  return !(coding.is_float && is_ambiguous);
}

INLINED Keys decoded(Coding coding, Keys keys) {
  keys ^= (Key)coding.flip;
  return keys ^ (keys >> (KEY_BITS - 1) & (Key)(coding.is_float ? KEY_MAX : 0));
}

static void fill(Coding coding, int64_t key, char *items, int64_t count) {
  const Key item = decoded(coding, (Keys){0} + (Key)key)[0];
  for (int64_t i = 0; i < count; i++) ((Key *)items)[i] = item;
}

/* Each packed vector is written at both ends of the gap between the two sides, which then grow over their own
 * part of it. The odd keys go first, padded with least ones, so that the last vector fills the gap exactly. */
static int64_t partition(const char *source, char *target, int64_t count, int64_t pivot) {
  const Keys pivots = (Keys){0} + (Key)pivot;
  const int odd = count % LANES;
  const Key *next = (const Key *)source, *end = next + count;
  Keys keys = blend(word_numbers() < odd * KEY_WORDS, *(const Keys *)next, (Keys){0} + ~KEY_MAX);
  int64_t below = pack(&keys, pivots);
  *(Keys *)target = *(Keys *)((Key *)target + count - LANES) = keys;
  Key *left = (Key *)target + below - (LANES - odd);
  next += odd;
  for (int64_t gap = end - next; gap > 0; gap -= LANES, next += LANES, left += below) {
    keys = *(const Keys *)next;
    below = pack(&keys, pivots);
    *(Keys *)left = *(Keys *)(left + gap - LANES) = keys;
  }
  return left - (Key *)target;
}

/* Orders each pair of keys whose places differ in `bits`. A key's place is `lane * count + vector`, so the
 * commonest pairs lie in the same lane of two vectors. */
INLINED void exchange(Keys *vectors, const int count, const int bits) {
  const int across = bits % count, along = bits / count * KEY_WORDS;
  Keys before[MAX_VECTORS];
  EVERY(v, count) before[v] = vectors[v];
  EVERY(v, count) {
    if (along == 0) {
      vectors[v] = v < (v ^ across) ? lesser(before[v], before[v ^ across]) : greater(before[v ^ across], before[v]);
      continue;
    }
    const Words partners = word_numbers() ^ along;
    const Keys other = permute(before[v ^ across], partners);
    vectors[v] = blend(word_numbers() < partners, lesser(before[v], other), greater(before[v], other));
  }
}

/* Brings the places into the order of memory, by shuffling the two halves together as one does cards. */
INLINED void transpose(Keys *vectors, const int count) {
  const Words lanes = word_numbers() / KEY_WORDS, picks = lanes / 2 * KEY_WORDS + word_numbers() % KEY_WORDS;
  EVERY(round, __builtin_ctz(count)) {
    Keys before[MAX_VECTORS];
    EVERY(v, count) before[v] = vectors[v];
    EVERY(v, count) {
      const Words half = picks + v % 2 * (LANES / 2 * KEY_WORDS);
      vectors[v] = blend(lanes % 2 == 0, permute(before[v / 2], half), permute(before[(v + count) / 2], half));
    }
  }
}

/* Batcher's bitonic network on `count` vectors, a constant, so that it unrolls and works in registers. */
INLINED void sort_vectors(Coding coding, const Key *keys, Key *items, int length, const int count) {
  Keys vectors[MAX_VECTORS];
  EVERY(v, count) {
    const Key *from = keys + min(v * LANES, length);
    vectors[v] = v < count / 2 ? *(const Keys *)from : load_first(from, min(keys + length - from, LANES));
  }
  EVERY(level, __builtin_ctz(count * LANES)) {
    exchange(vectors, count, (2 << level) - 1);
    EVERY(step, level) exchange(vectors, count, 1 << (level - 1 - step));
  }
  transpose(vectors, count);
  EVERY(v, count) {
    Key *to = items + min(v * LANES, length);
    if (v < count / 2) *(Keys *)to = decoded(coding, vectors[v]);
    else store_first(to, min(items + length - to, LANES), decoded(coding, vectors[v]));
  }
}

static void sort_few(Coding coding, const char *source, char *target, int length) {
  const Key *keys = (const Key *)source;
  Key *items = (Key *)target;
  if (length <= LANES) sort_vectors(coding, keys, items, length, 1);
  else if (length <= 2 * LANES) sort_vectors(coding, keys, items, length, 2);
  else if (length <= 4 * LANES) sort_vectors(coding, keys, items, length, 4);
  else if (length <= 8 * LANES) sort_vectors(coding, keys, items, length, 8);
  else sort_vectors(coding, keys, items, length, MAX_VECTORS);
}

static int64_t sample_median(const char *keys, int64_t count, int samples) {
  Key sample[MAX_VECTORS * LANES];
  const int64_t spacing = count / samples;
  for (int i = 0; i < samples; i++) sample[i] = ((const Key *)keys)[spacing / 2 + i * spacing];
  sort_few((Coding){0}, (char *)sample, (char *)sample, samples);
  return sample[samples / 2];
}

const SortSteps STEPS = {sizeof(Key), MAX_VECTORS * LANES, encode, sample_median, partition, sort_few, fill};
#endif
