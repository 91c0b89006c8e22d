/* The contract between the FFT's emitted kernels and fft.c. The kernels' `Frame` says what their arguments are. */
#pragma once
#include "kernel.h"

enum { FFT_COUNTS = 4, FFT_WORK_BYTES = 12288 };

typedef struct {
  void (*run)(int64_t tile, int64_t other, int64_t table, int64_t work, int64_t row_bytes, int64_t, int64_t, int64_t,
              int64_t);
  /* Whether it stays within a tile and a table of these sizes, given these counts. */
  int (*fits)(int64_t rows, int64_t table_items, int64_t, int64_t, int64_t, int64_t);
  int moves; /* whether it leaves its results in the other buffer */
} FftKernel;

typedef struct {
  const FftKernel *kernels;
  int count;
} FftKernelSet;

/* The rest serves the emitted code. */
#ifdef ISA
typedef double Vector __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef int64_t Bits __attribute__((vector_size(VECTOR_BYTES)));

/* Lists `item(i)` for the position of each real part. */
#if VECTOR_BYTES == 64
#define EACH_ITEM(item) item(0), item(2), item(4), item(6)
#elif VECTOR_BYTES == 32
#define EACH_ITEM(item) item(0), item(2)
#else
#define EACH_ITEM(item) item(0)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, item) __builtin_shufflevector(a, b, EACH_ITEM(item))
#else
#define SHUFFLE(a, b, item) __builtin_shuffle(a, b, (Bits){EACH_ITEM(item)})
#endif

#define GIVEN(i) real, imag
#define SWAPPED(i) i + 1, i
#define REALS(i) i, i + VECTOR_BYTES / 8

static inline Vector repeat(double real, double imag) { return (Vector){EACH_ITEM(GIVEN)}; }
static inline Vector load_part(int64_t at) { return repeat(*(const double *)at, *(const double *)at); }
static inline Vector load_item(int64_t at) { return repeat(((const double *)at)[0], ((const double *)at)[1]); }
static inline Vector flip(Vector a, Vector signs) { return (Vector)((Bits)a ^ (Bits)signs); }
static inline Vector swap(Vector a) { return SHUFFLE(a, a, SWAPPED); }
static inline Vector reals(Vector a, Vector b) { return SHUFFLE(a, b, REALS); }
#endif
