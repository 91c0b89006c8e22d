/* What the emitted products need of each instruction set, beyond the compiler's own vector types.
 *
 * An extension that only some processors have is written in assembly, so that one object holds the loops with it and
 * without it. */
#pragma once
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include "kernel.h"

#define INLINE static inline __attribute__((always_inline))
#define VECTOR_OF(type, bytes) type __attribute__((vector_size(bytes), aligned(1), may_alias))

enum { WORDS = VECTOR_BYTES / 4 };
/* How many rows or columns of a thin product's matrix are read side by side. */
enum { DOT_ROWS = 8, STREAMS = 8 };
/* The rows of weights that a tile of stripes holds in registers, and how far ahead blocks are fetched. */
enum { STRIPE_ROWS = TILE_VECTORS / 2, PREFETCH_BYTES = 4096 };

typedef VECTOR_OF(uint32_t, VECTOR_BYTES) Words;
typedef VECTOR_OF(int32_t, VECTOR_BYTES) Ints;
typedef VECTOR_OF(int64_t, VECTOR_BYTES) Longs;
typedef VECTOR_OF(float, VECTOR_BYTES) Floats;
typedef VECTOR_OF(int16_t, VECTOR_BYTES) Shorts;

/* Picks lanes from a, followed by b. `Picks` is the integer vector with lanes of their size. */
#ifdef __clang__
#define SHUFFLE(Picks, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(Picks, a, b, ...) __builtin_shuffle(a, b, (Picks){__VA_ARGS__})
#endif

/* So many numbers from `first` on, `step` apart. */
#define SERIES_2(first, step) (first), (first) + (step)
#define SERIES_4(first, step) SERIES_2(first, step), SERIES_2((first) + 2 * (step), step)
#define SERIES_8(first, step) SERIES_4(first, step), SERIES_4((first) + 4 * (step), step)
#define SERIES_16(first, step) SERIES_8(first, step), SERIES_8((first) + 8 * (step), step)

#if VECTOR_BYTES == 64
#define EACH_Ints SERIES_16
#define EACH_Longs SERIES_8
#define X86(name) _mm512_##name
typedef __m512i Register;
#elif VECTOR_BYTES == 32
#define EACH_Ints SERIES_8
#define EACH_Longs SERIES_4
#define X86(name) _mm256_##name
typedef __m256i Register;
#else
#define EACH_Ints SERIES_4
#define EACH_Longs SERIES_2
#ifdef __x86_64__
#define X86(name) _mm_##name
typedef __m128i Register;
#endif
#endif

#define SHUFFLE_EXPANDED(...) SHUFFLE(__VA_ARGS__)
#define ADD_NEIGHBOURS(Picks, a, b) \
  (SHUFFLE_EXPANDED(Picks, a, b, EACH_##Picks(0, 2)) + SHUFFLE_EXPANDED(Picks, a, b, EACH_##Picks(1, 2)))

/* Sums the lanes of each of `count` vectors, as a tree of neighbours. Those sums are left side by side, from `v[0]` on. */
#define SUM_EACH(Picks, v, count)                                                                   \
  UNROLLED for (int level = 0; level < 4; level++) {                                                \
    const int left = ((count) + (1 << level) - 1) >> level;                                         \
    if (1 << level >= (int)(sizeof(Picks) / sizeof((Picks){0}[0]))) continue;                       \
    UNROLLED for (int i = 0; i < (left + 1) / 2; i++) {                                             \
      v[i] = ADD_NEIGHBOURS(Picks, v[2 * i], v[2 * i + 1 < left ? 2 * i + 1 : 2 * i]);              \
    }                                                                                               \
  }

INLINE Ints maximum(Ints a, Ints b) {
#ifdef __AVX2__
  return (Ints)X86(max_epi32)((Register)a, (Register)b);
#else
  return (a & (a > b)) | (b & (a <= b));
#endif
}

INLINE Floats mul_add(Floats a, Floats b, Floats c) {
#ifdef __FMA__
  return X86(fmadd_ps)(a, b, c);
#elif defined(__aarch64__)
  return vfmaq_f32(c, a, b);
#else
  return a * b + c;
#endif
}

/* The first bytes of a vector, and no others, from memory and to it. */
INLINE Words load_part(const void *p, int bytes) {
#if VECTOR_BYTES == 64
  return (Words)_mm512_maskz_loadu_epi8(~0ull >> (64 - bytes), p);
#else
  Words part = {0};
  memcpy(&part, p, bytes);
  return part;
#endif
}

INLINE void store_part(void *p, Words part, int bytes) {
#if VECTOR_BYTES == 64
  _mm512_mask_storeu_epi8(p, ~0ull >> (64 - bytes), (Register)part);
#else
  memcpy(p, &part, bytes);
#endif
}

/* A vector's worth of narrow integers, each in a word. */
#ifdef __AVX2__
#if VECTOR_BYTES == 64
#define LOAD_BYTES(p) _mm_loadu_si128(p)
#define LOAD_SHORTS(p) _mm256_loadu_si256(p)
#else
#define LOAD_BYTES(p) _mm_loadl_epi64(p)
#define LOAD_SHORTS(p) _mm_loadu_si128(p)
#endif
INLINE Ints load_int8(const void *p) { return (Ints)X86(cvtepi8_epi32)(LOAD_BYTES(p)); }
INLINE Ints load_uint8(const void *p) { return (Ints)X86(cvtepu8_epi32)(LOAD_BYTES(p)); }
INLINE Ints load_uint16(const void *p) { return (Ints)X86(cvtepu16_epi32)(LOAD_SHORTS(p)); }
#else
#define DEFINE_LOAD(type)                                           \
  INLINE Ints load_##type(const void *p) {                          \
    typedef VECTOR_OF(type##_t, WORDS * sizeof(type##_t)) Narrow;   \
    return __builtin_convertvector(*(const Narrow *)p, Ints);       \
  }
DEFINE_LOAD(int8)
DEFINE_LOAD(uint8)
DEFINE_LOAD(uint16)
#endif

/* The float16 in the low half of each word. */
INLINE Floats widen_float16(Words halves) {
#if VECTOR_BYTES == 64
  return _mm512_cvtph_ps(_mm512_cvtepi32_epi16((Register)halves));
#elif VECTOR_BYTES == 32
  const Register low = (Register)(halves & 0xffff);
  return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
#elif defined(__aarch64__)
  return vcvt_f32_f16(vreinterpret_f16_u16(vmovn_u32(halves)));
#else
  const Words magnitude = halves & 0x7fff, scaled = (Words)((Floats)(magnitude << 13) * 0x1p112f);
  return (Floats)(scaled | (((Ints)magnitude >= 0x7c00) & 0x7f800000) | (halves & 0x8000) << 16);
#endif
}

INLINE Floats load_float16(const void *p) {
#ifdef __AVX2__
  return X86(cvtph_ps)(LOAD_SHORTS(p));
#else
  return widen_float16((Words)load_uint16(p));
#endif
}

INLINE Floats load_bfloat16(const void *p) { return (Floats)((Words)load_uint16(p) << 16); }

/* Sixteen bytes in each piece of that size. */
INLINE Words repeat_piece(const void *p) {
#if VECTOR_BYTES == 64
  return (Words)_mm512_broadcast_i32x4(_mm_loadu_si128(p));
#elif VECTOR_BYTES == 32
  return (Words)_mm256_broadcastsi128_si256(_mm_loadu_si128(p));
#else
  return *(const Words *)p;
#endif
}

/* Replaces the pieces whose words have their bits set in `mask`. Of two pieces, it is always the second. */
#if VECTOR_BYTES == 64
#define WITH_PIECE(v, mask, p) (Words) _mm512_mask_broadcast_i32x4((Register)(v), mask, _mm_loadu_si128((const void *)(p)))
#elif VECTOR_BYTES == 32
#define WITH_PIECE(v, mask, p) (Words) _mm256_inserti128_si256((Register)(v), _mm_loadu_si128((const void *)(p)), 1)
#endif

#if VECTOR_BYTES == 64
#define VNNI(name, sum, a, b) __asm__(name " %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))
#elif VECTOR_BYTES == 32
#define VNNI(name, sum, a, b) __asm__("%{vex%} " name " %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b))
#endif

#if defined(VNNI) || defined(__aarch64__)
#define CAN_HAVE_DOTS 1
#else
#define CAN_HAVE_DOTS 0
#endif

/* Adds the two products of the int16s in each word. */
INLINE Ints dot_int16(Ints sum, Ints a, Ints b, const int has_dots) {
#ifdef VNNI
  if (has_dots) {
    VNNI("vpdpwssd", sum, a, b);
    return sum;
  }
#endif
  (void)has_dots;
#ifdef __x86_64__
  return sum + (Ints)X86(madd_epi16)((Register)a, (Register)b);
#else
  return sum + (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* The same for bfloat16s. The instruction takes subnormals for zeros, and otherwise has the bits of these two steps. */
INLINE Floats dot_bfloat16(Floats sum, Ints a, Ints b, const int has_dots) {
#if VECTOR_BYTES == 64
  if (has_dots) {
    VNNI("vdpbf16ps", sum, a, b);
    return sum;
  }
#endif
  (void)has_dots;
  sum = mul_add((Floats)(a & ~0xffff), (Floats)(b & ~0xffff), sum);
  return mul_add((Floats)((Words)a << 16), (Floats)((Words)b << 16), sum);
}

/* Adds the sixteen products of the bytes in each word of four vectors. Those of x are signed, and above -128. Codes of
 * 8 bits are signed in the narrowest vectors, and all others are unsigned. */
INLINE Ints dot_codes(Ints sum, const Words codes[4], const Words x[4], const int bits, const int has_dots) {
#ifdef VNNI
  if (has_dots) {
    UNROLLED for (int i = 0; i < 4; i++) VNNI("vpdpbusd", sum, codes[i], x[i]);
    return sum;
  }
  /* The sums of two products saturate at 16 bits, so a whole byte goes in two parts. */
  const int together = bits <= 5 ? 4 : bits == 6 ? 2 : 1, parts = bits == 8 ? 2 : 1;
  UNROLLED for (int part = 0; part < parts; part++) {
    const uint32_t mask = bits < 8 ? ~0u : part ? 0x80808080 : 0x7f7f7f7f;
    UNROLLED for (int i = 0; i < 4; i += together) {
      Shorts pairs = {0};
      UNROLLED for (int j = i; j < i + together; j++) pairs += (Shorts)X86(maddubs_epi16)((Register)(codes[j] & mask), (Register)x[j]);
      sum += (Ints)X86(madd_epi16)((Register)pairs, X86(set1_epi16)(1));
    }
  }
#else
  (void)bits;
  UNROLLED for (int i = 0; i < 4; i++) {
#ifdef __aarch64__
    const int8x16_t a = (int8x16_t)codes[i], b = (int8x16_t)x[i];
    if (has_dots) __asm__(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
    else sum += vpaddq_s32(vpaddlq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b))), vpaddlq_s16(vmull_high_s8(a, b)));
#else
    const Shorts a = (Shorts)codes[i], b = (Shorts)x[i];
    sum = dot_int16(sum, (Ints)(a << 8 >> 8), (Ints)(b << 8 >> 8), has_dots);
    sum = dot_int16(sum, (Ints)(a >> 8), (Ints)(b >> 8), has_dots);
#endif
  }
#endif
  return sum;
}
