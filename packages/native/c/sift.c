/* Stream compaction: passes that keep the items which meet a test, side by side and without a branch for each. Items may
 * change under us, so every store is bounded by the room that is left, and not by an earlier count. */
#include "sift.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "copy.h"

enum { GROUP = 8, BLOCK = 64, MAX_SHARES = 64, MIN_SHARE = 1 << 15 };
static const double NANOSECONDS_PER_LISTED = 0.1, NANOSECONDS_PER_BYTE_KEPT = 0.05;

/* For each set of eight items, the places of its members, a byte each, and how many they are. */
#define MEMBERS(set) __builtin_popcount(set)
#define PLACE(set, i) ((uint64_t)((set) >> (i) & 1) * (i) << 8 * MEMBERS((set) & ((1 << (i)) - 1)))
#define PLACES(s) (PLACE(s, 1) | PLACE(s, 2) | PLACE(s, 3) | PLACE(s, 4) | PLACE(s, 5) | PLACE(s, 6) | PLACE(s, 7))
#define EACH_4(f, s) f(s), f(s + 1), f(s + 2), f(s + 3)
#define EACH_16(f, s) EACH_4(f, s), EACH_4(f, s + 4), EACH_4(f, s + 8), EACH_4(f, s + 12)
#define EACH_64(f, s) EACH_16(f, s), EACH_16(f, s + 16), EACH_16(f, s + 32), EACH_16(f, s + 48)
#define EACH_SET(f) {EACH_64(f, 0), EACH_64(f, 64), EACH_64(f, 128), EACH_64(f, 192)}
#define BYTES_OF_PLACES(s) \
  {(uint8_t)PLACES(s), (uint8_t)(PLACES(s) >> 8), (uint8_t)(PLACES(s) >> 16), (uint8_t)(PLACES(s) >> 24), \
   (uint8_t)(PLACES(s) >> 32), (uint8_t)(PLACES(s) >> 40), (uint8_t)(PLACES(s) >> 48), (uint8_t)(PLACES(s) >> 56)}

typedef int32_t Places __attribute__((vector_size(4 * GROUP), aligned(4), may_alias));

static const _Alignas(CACHE_LINE) int32_t PLACES_IN[256][GROUP] = EACH_SET(BYTES_OF_PLACES);
static const uint8_t MEMBERS_IN[256] = EACH_SET(MEMBERS);

/* A bit for each byte of a block that is not 0. */
INLINED uint64_t bits_of_block(const uint8_t *mask) {
  uint64_t bits = 0;
#ifdef __x86_64__
  for (int i = 0; i < BLOCK; i += 16) {
    bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const void *)(mask + i)), _mm_setzero_si128())) << i;
  }
  return ~bits;
#else
  for (int i = 0; i < BLOCK; i += GROUP) {
    const uint64_t low = 0x7f7f7f7f7f7f7f7f;
    uint64_t word;
    memcpy(&word, mask + i, sizeof word);
    /* The product has the top bit of each byte in its own top byte. */
    bits |= ((((word & low) + low) | word) & ~low) * 0x0002040810204081 >> 56 << i;
  }
  return bits;
#endif
}

typedef struct {
  const uint8_t *mask;
  const char *slabs; /* one for each byte of the mask, if they are listed in place of their positions */
  char *result;
  int64_t size, slab_bytes, share_size;
  int64_t *starts; /* where each share begins in the result */
} Listing;

ALSO_FOR_AVX2 static void count_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Listing *l = context;
  const int64_t end = min((share + 1) * l->share_size, l->size);
  int64_t count = 0, i = share * l->share_size;
  for (; i + BLOCK <= end; i += BLOCK) count += __builtin_popcountll(bits_of_block(l->mask + i));
  for (; i < end; i++) count += l->mask[i] != 0;
  l->starts[share + 1] = count;
}

ALSO_FOR_AVX2 static void list_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Listing *l = context;
  const uint8_t *mask = l->mask;
  const int64_t end = min((share + 1) * l->share_size, l->size);
  int32_t *next = (int32_t *)l->result + l->starts[share], *const full = (int32_t *)l->result + l->starts[share + 1];
  int64_t i = share * l->share_size;
  for (; i + BLOCK <= end; i += BLOCK) {
    uint64_t bits = bits_of_block(mask + i);
    if (bits == 0) continue;
    if (full - next < BLOCK) {
      for (; bits != 0 && next < full; bits &= bits - 1) *next++ = i + __builtin_ctzll(bits);
      continue;
    }
    /* Each group stores eight positions, and the next one overwrites those that it did not need. */
    Places first = (Places){0} + (int32_t)i;
    for (int group = 0; group < BLOCK / GROUP; group++, bits >>= GROUP, first += GROUP) {
      *(Places *)next = *(const Places *)PLACES_IN[bits & 0xff] + first;
      next += MEMBERS_IN[bits & 0xff];
    }
  }
  for (; i < end && next < full; i++) {
    *next = i;
    next += mask[i] != 0;
  }
  while (next < full) *next++ = 0;
}

/* Inlined with a constant `bytes`, each slab is a single move. */
INLINED void keep_slabs(const Listing *l, int64_t share, const int64_t bytes) {
  const int64_t end = min((share + 1) * l->share_size, l->size);
  char *next = l->result + l->starts[share] * bytes, *const full = l->result + l->starts[share + 1] * bytes;
  for (int64_t i = share * l->share_size; i < end; i += BLOCK) {
    uint8_t last[BLOCK];
    const bool is_whole = i + BLOCK <= end;
    if (!is_whole) memcpy(memset(last, 0, BLOCK), l->mask + i, end - i);
    uint64_t bits = bits_of_block(is_whole ? l->mask + i : last);
    const char *block = l->slabs + i * bytes;
    if (~bits == 0 && full - next >= BLOCK * bytes) {
      copy_bytes(next, block, BLOCK * bytes);
      next += BLOCK * bytes;
      continue;
    }
    for (; bits != 0 && next < full; bits &= bits - 1, next += bytes) {
      if (bytes <= CACHE_LINE) memcpy(next, block + __builtin_ctzll(bits) * bytes, bytes);
      else copy_bytes(next, block + __builtin_ctzll(bits) * bytes, bytes);
    }
  }
  memset(next, 0, full - next);
}

ALSO_FOR_AVX2 static void keep_share(const void *context, int64_t share, int thread) {
  (void)thread;
  const Listing *l = context;
  if (l->slab_bytes == 1) keep_slabs(l, share, 1);
  else if (l->slab_bytes == 2) keep_slabs(l, share, 2);
  else if (l->slab_bytes == 4) keep_slabs(l, share, 4);
  else if (l->slab_bytes == 8) keep_slabs(l, share, 8);
  else if (l->slab_bytes == 16) keep_slabs(l, share, 16);
  else keep_slabs(l, share, l->slab_bytes);
}

/* Fills `room` places of the result, or with no room, returns how many there would have to be. */
static int64_t list_shares(Listing l, Task *list, int64_t room, const Engine *engine) {
  int64_t starts[MAX_SHARES + 1];
  l.starts = starts;
  const double nanoseconds = l.size * NANOSECONDS_PER_LISTED + room * l.slab_bytes * NANOSECONDS_PER_BYTE_KEPT;
  const int threads = threads_for(nanoseconds, engine->threads);
  const int64_t least = MIN_SHARE / max(l.slab_bytes, 1);
  l.share_size = threads == 1 ? l.size : round_up(max(ceil_divide(l.size, MAX_SHARES), least), BLOCK);
  const int64_t shares = ceil_divide(l.size, l.share_size);
  starts[0] = 0;
  if (room == 0 || shares > 1) {
    run_tasks(count_share, &l, shares, threads);
    for (int64_t share = 1; share <= shares; share++) starts[share] += starts[share - 1];
  }
  if (room == 0) return starts[shares];
  for (int64_t share = 1; share < shares; share++) starts[share] = min(starts[share], room);
  starts[shares] = room;
  run_tasks(list, &l, shares, threads);
  return 0;
}

static char *read_vector(Job *job, int buffer, int64_t item_size, int64_t length) {
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  return locate(job, buffer, offset, item_size, (Reach){.above = item_size * length});
}

/* Lists the positions of the bytes that are not 0, as int32. With no room for any, it answers with their number. The job is:
 *
 *   size, room, byteOffset of the mask, and if there is room, of the positions */
void run_nonzero(Job *job, Engine *engine) {
  Listing l = {.size = read_integer(job, 1, 1LL << 31)};
  const int64_t room = read_integer(job, 0, l.size);
  l.mask = (const uint8_t *)read_vector(job, 0, 1, l.size);
  if (room > 0) l.result = read_vector(job, 1, sizeof(int32_t), room);
  if (!job->error) job->answer = list_shares(l, list_share, room, engine);
}

/* Copies the slabs of a dense array whose bytes in a mask are not 0. The job is:
 *
 *   size, room, the bytes of a slab, byteOffset of each of: the mask, the result and the slabs */
void run_compress(Job *job, Engine *engine) {
  Listing l = {.size = read_integer(job, 1, 1LL << 31)};
  const int64_t room = read_integer(job, 1, l.size);
  l.slab_bytes = read_integer(job, 1, MAX_SAFE_INTEGER / l.size);
  l.mask = (const uint8_t *)read_vector(job, 0, 1, l.size);
  l.result = read_vector(job, 1, 1, room * l.slab_bytes);
  l.slabs = read_vector(job, 2, 1, l.size * l.slab_bytes);
  if (!job->error) list_shares(l, keep_share, room, engine);
}

/* A row of doubles on its way to three sides of two pivots. The result has items, or else their int32 indices. */
typedef struct {
  const double *items;
  double low, high;
  char *result;
  double *middle;
  int32_t *middle_indices;
  int64_t length, done;
  int64_t below, above, between; /* how many have gone to each side */
} Split;

INLINED void split_each(Split *split, const bool gives_indices) {
  Split s = *split;
  for (; s.done < s.length; s.done++) {
    double item;
    __atomic_load(&s.items[s.done], &item, __ATOMIC_RELAXED);
    const int64_t top = s.length - 1 - s.above;
    if (gives_indices) ((int32_t *)s.result)[s.below] = ((int32_t *)s.result)[top] = s.middle_indices[s.between] = s.done;
    else ((double *)s.result)[s.below] = ((double *)s.result)[top] = item;
    s.middle[s.between] = item;
    s.below += item < s.low;
    s.above += !(item <= s.high);
    s.between = s.done + 1 - s.below - s.above;
  }
  *split = s;
}

#ifdef __x86_64__
#define WITH_AVX512 __attribute__((target("avx512f,avx512vl,avx512dq,popcnt")))

/* Whole vectors are stored, so it stops while the gap between the two ends still has room for two. */
WITH_AVX512 INLINED void split_vectors(Split *split, const bool gives_indices) {
  Split s = *split;
  const __m512d low = _mm512_set1_pd(s.low), high = _mm512_set1_pd(s.high);
  const __m512i backwards = _mm512_setr_epi64(7, 6, 5, 4, 3, 2, 1, 0);
  for (; s.done + 2 * GROUP <= s.length; s.done += GROUP) {
    __m512d items = _mm512_loadu_pd(s.items + s.done);
    /* A second load might find other items. */
    __asm__("" : "+v"(items));
    const __mmask8 below = _mm512_cmp_pd_mask(items, low, _CMP_LT_OQ), above = _mm512_cmp_pd_mask(items, high, _CMP_NLE_UQ);
    const __mmask8 between = ~(below | above);
    const int64_t top = s.length - s.above - GROUP;
    _mm512_storeu_pd(s.middle + s.between, _mm512_mask_compress_pd(items, between, items));
    if (gives_indices) {
      int32_t *result = (int32_t *)s.result;
      const __m256i indices = _mm256_add_epi32(_mm256_set1_epi32(s.done), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
      const __m256i upper = _mm256_mask_compress_epi32(indices, above, indices);
      _mm256_storeu_si256((void *)(s.middle_indices + s.between), _mm256_mask_compress_epi32(indices, between, indices));
      _mm256_storeu_si256((void *)(result + s.below), _mm256_mask_compress_epi32(indices, below, indices));
      _mm256_storeu_si256((void *)(result + top), _mm256_permutexvar_epi32(_mm512_cvtepi64_epi32(backwards), upper));
    } else {
      double *result = (double *)s.result;
      _mm512_storeu_pd(result + s.below, _mm512_mask_compress_pd(items, below, items));
      _mm512_storeu_pd(result + top, _mm512_permutexvar_pd(backwards, _mm512_mask_compress_pd(items, above, items)));
    }
    s.below += __builtin_popcount(below);
    s.above += __builtin_popcount(above);
    s.between = s.done + GROUP - s.below - s.above;
  }
  *split = s;
}

WITH_AVX512 static void split_with_avx512(Split *s, bool gives_indices) {
  if (gives_indices) split_vectors(s, true);
  else split_vectors(s, false);
}
#endif

/* Moves the items below `low` to the start of the result, and those above `high`, or NaN, to its end, backwards. It lists
 * the others, with their indices if the result has indices. The job is:
 *
 *   length, givesIndices, byteOffset of each of: the pivots `low` and `high`, the items, the result, the others and their indices
 *
 * In place of the pivots it leaves how many items are below, and how many between. */
void run_split(Job *job, Engine *engine) {
  Split s = {.length = read_integer(job, 1, INT32_MAX)};
  const bool gives_indices = read_integer(job, 0, 1);
  double *pivots = (double *)read_vector(job, 0, sizeof *pivots, 2);
  s.items = (const double *)read_vector(job, 1, sizeof *s.items, s.length);
  s.result = read_vector(job, 2, gives_indices ? sizeof(int32_t) : sizeof(double), s.length);
  s.middle = (double *)read_vector(job, 3, sizeof *s.middle, s.length);
  if (gives_indices) s.middle_indices = (int32_t *)read_vector(job, 4, sizeof *s.middle_indices, s.length);
  if (job->error) return;
  __atomic_load(&pivots[0], &s.low, __ATOMIC_RELAXED);
  __atomic_load(&pivots[1], &s.high, __ATOMIC_RELAXED);
  /* Otherwise an item could go to both ends. */
  require(job, s.low <= s.high, "the pivots are not in order");
  if (job->error) return;
#ifdef __x86_64__
  if (strcmp(engine->isa.name, "avx512") == 0) split_with_avx512(&s, gives_indices);
#else
  (void)engine;
#endif
  if (gives_indices) split_each(&s, true);
  else split_each(&s, false);
  pivots[0] = s.below;
  pivots[1] = s.between;
}
