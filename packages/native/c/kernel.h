/* The contract between the emitted kernels and the hand-written code that runs them. */
#pragma once
#include <stdint.h>

/* The build writes this, from the limits that TypeScript states. */
#include "constants.h"

/* Reduce and scan kernels work along the middle of [outer, length, inner]. A map kernel has that axis alone. */
typedef struct {
  int64_t outer, length, inner;
  int64_t first; /* the tile's position along the middle axis */
  int *failed;
  int is_in_order; /* whether a reduce kernel must take the items one by one even if `inner` is 1 */
  union {
    /* For a reduce kernel that takes items one by one: the items from one row of each input to the next. */
    int64_t row_strides[MAX_ARGUMENTS];
    /* For a map kernel: the items in each input that is a table. */
    int64_t table_lengths[MAX_ARGUMENTS];
  };
} Extent;

/* Updates c with a × b. Strides count items. What a kernel takes depends on its template:
 *
 * - PRODUCT: at most one register tile of c. b has `depth` rows, each one panel wide. If the kernel's inputs have half
 *   the size of its output, an item is a pair of terms.
 * - THIN: a few columns of b, each of which is in order. One of the strides of a is 1. If that is not the one along the
 *   depth, its rows fill a vector, and it takes scratch.
 * - QUANTIZED: see `Blocks`. */
typedef struct {
  const char *a, *b;
  char *c;
  int64_t rows, depth, columns;
  int64_t a_row_stride, a_depth_stride, b_column_stride, c_row_stride, c_column_stride;
  int64_t b_row_stride; /* or 0 if its rows are packed */
  const int64_t *b_offsets; /* for a convolution: where each row of b begins, so that patches are read in place */
  char *scratch;
  int update;   /* 0 to replace c, 1 to add to it, and -1 to subtract from it */
  int has_dots; /* whether the processor has dot products of narrow integers */
} Product;

/* `arguments` holds the address of each input, then of each output. */
typedef void LoopFunction(char *const *arguments, const Extent *extent);
typedef void ProductFunction(const Product *product);

/* The functions of a block format. The kernels package says what stripes are. In these products, a is the weights, the
 * columns of b are stripes, the strides of those two count bytes, and each column of c is in order. */
typedef struct {
  int items, bytes; /* of a block */
  void (*round)(char *stripes, const char *floats, int64_t count);
  /* This one and the next read whole stripes, and BLOCK_SLACK_BYTES more. */
  void (*unpack)(char *stripes, const char *blocks, int64_t depth);
  ProductFunction *by_one;  /* rows of blocks, and one column */
  ProductFunction *by_many; /* rows of stripes, with a spare one after an odd number */
} Blocks;

typedef struct {
  const char *name;
  enum { MAP, REDUCE, SCAN, PRODUCT, THIN, QUANTIZED } template;
  int inputs, outputs;
  int item_sizes[MAX_ARGUMENTS];
  int alignments[MAX_ARGUMENTS]; /* a complex item is aligned only as its parts */
  int tables; /* how many of the last inputs are whole vectors, which it reads anywhere */
  int cost; /* operations for each item */
  LoopFunction *loop;
  ProductFunction *product;
  ProductFunction *by_tiny; /* any rows, by a b of any strides that is at most TINY_LENGTH each way */
  int needs_bfloat16;
  const Blocks *blocks;
  /* Products of floats also have these, which read `b_offsets`. The first is a × b. The second is a × bᵀ, for at most
   * `tile_vectors` rows and `tile_rows` columns, and a depth that fills whole cache lines. */
  ProductFunction *patches, *patch_dots;
} Kernel;

/* Every kernel, compiled for one instruction set. All sets list them in the same order. */
typedef struct {
  const Kernel *kernels;
  int count;
  int tile_rows, tile_vectors, panel_bytes; /* the size of a product's register tile */
} KernelSet;

/* The rest serves the emitted code, which is compiled with -DISA=name. */
#ifdef ISA
#define JOIN_EXPANDED(name, isa) name##_##isa
#define JOIN(name, isa) JOIN_EXPANDED(name, isa)
#define FOR_ISA(name) JOIN(name, ISA)

/* Several threads may fail at once. */
#define FAIL(extent) __atomic_store_n((extent)->failed, 1, __ATOMIC_RELAXED)

#define BITCAST(From, To, value) (((union { From from; To to; }){value}).to)

#if defined(__FMA__) || defined(__aarch64__)
#define IS_FUSED 1
#define MUL_ADD __builtin_fma
#define MUL_ADDf __builtin_fmaf
#else
#define IS_FUSED 0
#define MUL_ADD(a, b, c) ((a) * (b) + (c))
#define MUL_ADDf MUL_ADD
#endif

/* These passes turn chains of selects back into branches, which then vectorise badly or not at all.
 * Before version 12, the attribute would also discard options from the command line. */
#if !defined(__clang__) && __GNUC__ >= 12
#define BRANCH_FREE [[gnu::optimize("no-thread-jumps", "no-tree-pre")]]
#else
#define BRANCH_FREE
#endif

#ifdef __clang__
/* Emitted code may compare a value with itself, and not every loop can be vectorised. */
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
/* Given a count, clang would unroll by it before inlining has made the bounds known. */
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED(most)
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#define UNROLLED _Pragma("GCC unroll 8")
/* A short loop that is unrolled too early never reaches the vectoriser, so `most` is less than its passes. It is enough
 * to unroll the vectorised loop, whose lanes then stay in registers. */
#define PRAGMA(text) _Pragma(#text)
#define ROLLED(most) PRAGMA(GCC unroll most)
#endif
/* Keeps the compiler from spending time on vectorising a loop that seldom runs. */
#define SCALAR __asm__ volatile("");

/* GCC makes a loop that only copies into a memcpy, whose narrow stores then stall the wide loads after it.
 * Before version 12, this attribute would also undo the command line's options. */
#if __GNUC__ >= 12 && !defined(__clang__)
#define KEEPS_LOOPS __attribute__((optimize("no-tree-loop-distribute-patterns")))
#else
#define KEEPS_LOOPS
#endif

/* Keeps a vector from being loaded again for each use, which is slow where it straddles two cache lines. */
#ifdef __x86_64__
#define IN_REGISTER(vector) __asm__("" : "+v"(vector))
#else
#define IN_REGISTER(vector)
#endif

#define UPDATED(update, old, product) ((update) == 0 ? (product) : (update) > 0 ? (old) + (product) : (old) - (product))

/* The product's tile of sums takes three quarters of the vector registers. */
#define TILE_ROWS 6
#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define TILE_VECTORS 4
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define TILE_VECTORS 2
#elif defined(__aarch64__)
#define VECTOR_BYTES 16
#define TILE_VECTORS 4
#else
#define VECTOR_BYTES 16
#define TILE_VECTORS 2
#endif
#endif
