/* What the addon's files share. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "kernel.h"

static const int64_t MAX_SAFE_INTEGER = (1LL << 53) - 1;

#define INLINED static inline __attribute__((always_inline))

static inline int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t ceil_divide(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t round_up(int64_t a, int64_t unit) { return ceil_divide(a, unit) * unit; }

/* sort-steps.c */

/* How an item becomes a key: a signed integer of its width, in the same order, from which it can be had back. */
typedef struct {
  bool is_float;
  uint64_t flip;
} Coding;

typedef struct {
  int64_t key_size;
  int few; /* the most keys that fit the registers, or 0 if this instruction set has no such steps */
  /* Returns false on meeting -0 or NaN, which equal items with other bits. */
  bool (*encode)(Coding coding, const char *items, char *keys, int64_t count);
  /* `samples` is at most `few`, and `count` is more. */
  int64_t (*sample_median)(const char *keys, int64_t count, int samples);
  /* Copies the keys, with those below the pivot first, and returns how many those are. There must be more than
   * `few`, and the pivot must be above the least key that there could be. */
  int64_t (*partition)(const char *source, char *target, int64_t count, int64_t pivot);
  /* These two turn keys back into items. */
  void (*sort_few)(Coding coding, const char *keys, char *items, int count);
  void (*fill)(Coding coding, int64_t key, char *items, int64_t count);
} SortSteps;

/* quicksort.c */

typedef struct {
  const SortSteps *steps;
  Coding coding;
  const char *items;
  char *output, *spare; /* each with room for `count` items */
  int64_t count;
} Quicksort;

/* Returns false if the row needs radix.c instead. */
bool quicksort(const Quicksort *row, int threads);

/* cpu.c */

/* Compiles a hand-written function for AVX2 as well, where the loader can choose between the two. */
#if defined(__x86_64__) && defined(__linux__) && __has_attribute(target_clones) && __has_include(<gnu/libc-version.h>)
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

typedef struct SnippetSet SnippetSet;

typedef struct {
  const char *name;
  const KernelSet *set;
  const SnippetSet *snippets; /* if loops can be compiled for it */
  const SortSteps *narrow_sort, *wide_sort;
  /* Extensions: dot products of narrow integers, which are VNNI on x64, and those of bfloat16. */
  bool has_dots, has_bfloat16;
} Isa;

enum { MAX_ISAS = 3 };

/* Lists the instruction sets that this processor can run, best first, and returns how many there are. */
int supported_isas(Isa isas[MAX_ISAS]);

/* threads.c */

/* `thread` is below the number of threads asked for, and no two tasks have the same one at once. */
typedef void Task(const void *context, int64_t index, int thread);

/* The rough cost of a map kernel, for each byte that it reads or writes and each of its operations. */
static const double NANOSECONDS_PER_BYTE = 0.01, NANOSECONDS_PER_OPERATION = 0.01;

/* How many threads, up to `limit`, are worth waking for so much work. */
int threads_for(double nanoseconds, int limit);
/* Runs tasks 0 to count - 1, in any order, and returns when all are done. A task may call this too. */
void run_tasks(Task *task, const void *context, int64_t count, int threads);

/* copy.c */

/* Copies a box of items between two places that do not overlap. Strides count bytes. */
void copy_box(char *target, const int64_t *target_strides, const char *source, const int64_t *source_strides,
              const int64_t *lengths, int ndim, int64_t item_size);

/* Whether copies may use AVX-512. It holds for the whole process, and no result depends on it. */
void copy_with_masks(bool is_allowed);

/* radix.c */

typedef struct {
  uint32_t key, payload;
} Pair;

/* Sorts stably by key. `spare` has room for as many pairs. Returns whichever of the two holds the result. */
Pair *sort_pairs(Pair *pairs, Pair *spare, int64_t count, int threads);

/* job.c */

typedef struct Program Program;

/* So many prepared programs are kept. Each new one takes the place of the oldest. */
enum { MAX_PROGRAMS = 2048 };

/* The state of one thread that is given jobs. */
typedef struct {
  Isa isa;
  int threads;
  char *scratch;
  size_t scratch_size;
  int64_t last_ticket;
  Program *programs[MAX_PROGRAMS];
} Engine;

typedef struct {
  char *data;
  size_t size;
} Buffer;

/* A list of numbers that describes some work, and the memory to do it on. None of it is trusted. */
typedef struct {
  const double *next, *end;
  const Buffer *buffers;
  int buffer_count;
  const char *error; /* the first thing found wrong; a job with an error must not run */
  int64_t answer;    /* what the call returns, unless it is 0 */
} Job;

typedef struct {
  char *data;
  int64_t item_size;
  int64_t strides[MAX_AXES]; /* in bytes */
} Operand;

extern const char OUT_OF_MEMORY[];

static inline void require(Job *job, bool condition, const char *error) {
  if (!condition && !job->error) job->error = error;
}

/* Gives `low` if the next number is missing, fractional or out of range. */
static inline int64_t read_integer(Job *job, int64_t low, int64_t high) {
  if (job->next < job->end) {
    const double number = *job->next++;
    if (number >= low && number <= high && number == (int64_t)number) return number;
  }
  require(job, false, "a number in the job is missing, fractional or out of range");
  return low;
}

/* Reads the lengths of a shape, none of them 0, and returns their product. */
int64_t read_shape(Job *job, int64_t *shape, int ndim);
const Kernel *read_kernel(Job *job, const Engine *engine);

/* The bytes that an operand spans on each side of where it begins. Doubles cannot wrap, and are exact for anything
 * that fits in a buffer. */
typedef struct {
  double below, above;
} Reach;

/* Reads strides that count items, and stores them in bytes. */
Reach read_strides(Job *job, int64_t *strides, int64_t item_size, const int64_t *shape, int ndim);

/* What items need if they are only moved. The larger ones can be complex, and those are aligned only as their parts. */
static inline int64_t alignment_to_move(int64_t item_size) { return item_size >= 8 ? item_size / 2 : item_size; }

/* Checks that an operand lies inside its buffer, and gives its address. */
static inline char *locate(Job *job, int buffer, int64_t offset, int64_t alignment, Reach reach) {
  const bool inside =
      buffer < job->buffer_count && offset >= reach.below && offset + reach.above <= (int64_t)job->buffers[buffer].size;
  require(job, inside, "an operand reaches outside its buffer");
  char *address = inside ? job->buffers[buffer].data + offset : NULL;
  /* A compiler may count on it. */
  require(job, ((uintptr_t)address & (alignment - 1)) == 0, "an operand is not aligned to its items");
  return address;
}

/* Reads `byteOffset, strides…`, and checks that the whole operand lies inside its buffer. */
void read_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim);
/* The same, for real numbers that are computed with. */
void read_real_operand(Job *job, int buffer, Operand *operand, int64_t item_size, const int64_t *shape, int ndim);
/* Memory aligned to a cache line, which stays valid until the next job. */
char *reserve_scratch(Job *job, Engine *engine, size_t size);
void free_engine(Engine *engine);

/* program.c */

/* Answers with the program's ticket. */
void prepare_program(Job *job, Engine *engine);
void free_program(Program *program);

/* tiles.c, matmul.c, convolve.c, gather.c, sort.c and pcg64.c */

void run_program(Job *job, Engine *engine);
/* Compiles a prepared program at once, and answers with the size of its code. What fits goes into the first buffer. */
void inspect_program(Job *job, Engine *engine);
void run_matmul(Job *job, Engine *engine);
void run_convolve(Job *job, Engine *engine);
void run_gather(Job *job, Engine *engine);
void run_sort(Job *job, Engine *engine);
void run_pcg64(Job *job, Engine *engine);
