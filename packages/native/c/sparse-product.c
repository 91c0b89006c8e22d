/* Multiplies a CSR matrix of floats, or its transpose, by a dense one. The job is:
 *
 *   rows, entries, columns, itemSize, isTransposed, width, (byteOffset, stride) of the dense operand's rows
 *
 * The operands are indptr, indices, the values, the dense operand and the row-major result. Each sum takes its terms in
 * the order of the entries, and rounds as @ndkit/sparse's own loops do, so the bits are the same on any threads. */
#include "csr.h"

/* So many rows take turns, so that no addition waits for the one before. */
enum { ROWS_AT_ONCE = 4, MAX_BLOCK = 32 };
/* A transposed product is shared out by columns, which pays if each thread finds this many terms in a row. */
enum { MIN_TERMS_PER_SEARCH = 48 };

static const double NANOSECONDS_PER_ENTRY = 0.3, NANOSECONDS_PER_TERM = 0.06;

typedef struct {
  Rows rows;
  const int32_t *indices;
  const void *values, *x;
  void *result;
  int64_t columns, width, stride, tasks;
  bool is_single, is_transposed;
} SparseProduct;

INLINED double get(const void *items, int64_t at, const bool is_single) {
  return is_single ? ((const float *)items)[at] : ((const double *)items)[at];
}

INLINED void put(void *items, int64_t at, double value, const bool is_single) {
  if (is_single) ((float *)items)[at] = value;
  else ((double *)items)[at] = value;
}

/* Returns false for an entry outside the columns. */
INLINED bool add_term(const SparseProduct *p, int64_t at, double *sum, const bool is_single, const int64_t stride) {
  const uint64_t column = stride == 0 ? 0 : (uint32_t)read_once(&p->indices[at]);
  if (__builtin_expect(column >= (uint64_t)p->columns, false)) return false;
  *sum += get(p->values, at, is_single) * get(p->x, column * stride, is_single);
  return true;
}

INLINED bool dot_rows(const SparseProduct *p, int64_t first, const int count, const bool is_single, const int64_t stride) {
  Range rows[ROWS_AT_ONCE];
  double sums[ROWS_AT_ONCE] = {0};
  int64_t shared = INT32_MAX;
  for (int r = 0; r < count; r++) {
    rows[r] = entries_of(&p->rows, first + r);
    shared = min(shared, rows[r].end - rows[r].start);
  }
  for (int64_t i = 0; i < shared; i++) {
#pragma GCC unroll 4
    for (int r = 0; r < count; r++) {
      if (!add_term(p, rows[r].start + i, &sums[r], is_single, stride)) return false;
    }
  }
#pragma GCC unroll 4
  for (int r = 0; r < count; r++) {
    for (int64_t at = rows[r].start + shared; at < rows[r].end; at++) {
      if (!add_term(p, at, &sums[r], is_single, stride)) return false;
    }
    put(p->result, first + r, sums[r], is_single);
  }
  return true;
}

INLINED bool multiply_vector(const SparseProduct *p, Range rows, const bool is_single, const int64_t stride) {
  int64_t row = rows.start;
  for (; row + ROWS_AT_ONCE <= rows.end; row += ROWS_AT_ONCE) {
    if (!dot_rows(p, row, ROWS_AT_ONCE, is_single, stride)) return false;
  }
  for (; row < rows.end; row++) {
    if (!dot_rows(p, row, 1, is_single, stride)) return false;
  }
  return true;
}

/* Makes as many blocks of a row of the result as fit from `*done` on. The sums of one stay in registers. */
INLINED bool sum_blocks(const SparseProduct *p, int64_t row, int64_t *done, const int block, const bool is_single) {
  typedef double Doubles __attribute__((vector_size(32), aligned(4), may_alias));
  typedef float Singles __attribute__((vector_size(16), aligned(4), may_alias));
  const Range entries = entries_of(&p->rows, row);
  for (; *done + block <= p->width; *done += block) {
    Doubles sums[MAX_BLOCK / 4] = {0};
    double lone = 0;
    for (int64_t at = entries.start; at < entries.end; at++) {
      const uint64_t column = (uint32_t)read_once(&p->indices[at]);
      if (__builtin_expect(column >= (uint64_t)p->columns, false)) return false;
      const double value = get(p->values, at, is_single);
      const int64_t from = column * p->stride + *done;
      if (block == 1) lone += value * get(p->x, from, is_single);
      if (block == 1 && is_single) lone = (float)lone;
#pragma GCC unroll 8
      for (int v = 0; v < block / 4; v++) {
        if (is_single) {
          sums[v] += value * __builtin_convertvector(((const Singles *)((const float *)p->x + from))[v], Doubles);
          sums[v] = __builtin_convertvector(__builtin_convertvector(sums[v], Singles), Doubles);
        } else {
          sums[v] += value * ((const Doubles *)((const double *)p->x + from))[v];
        }
      }
    }
#pragma GCC unroll 32
    for (int j = 0; j < block; j++) {
      put(p->result, row * p->width + *done + j, block == 1 ? lone : sums[j / 4][j % 4], is_single);
    }
  }
  return true;
}

INLINED bool multiply_matrix(const SparseProduct *p, Range rows, const bool is_single) {
  for (int64_t row = rows.start; row < rows.end; row++) {
    int64_t done = 0;
    if (!sum_blocks(p, row, &done, MAX_BLOCK, is_single) || !sum_blocks(p, row, &done, 8, is_single) ||
        !sum_blocks(p, row, &done, 4, is_single) || !sum_blocks(p, row, &done, 1, is_single)) {
      return false;
    }
  }
  return true;
}

/* The first of some entries whose column is at least `column`, or their end. */
INLINED int64_t search(const int32_t *indices, Range entries, int64_t column) {
  int64_t at = entries.start, count = entries.end - entries.start;
  for (; count > 1; count -= count / 2) at += (indices[at + count / 2 - 1] < column) * (count / 2);
  return at + (count > 0 && indices[at] < column);
}

/* Makes the rows of the result that stand for some columns. */
INLINED bool multiply_transposed(const SparseProduct *p, Range columns, const bool is_single, const int64_t width) {
  const int64_t row_bytes = width * (is_single ? 4 : 8);
  const uint64_t count = columns.end - columns.start;
  char *result = (char *)p->result + columns.start * row_bytes;
  memset(result, 0, count * row_bytes);
  for (int64_t row = 0; row < p->rows.count; row++) {
    Range entries = entries_of(&p->rows, row);
    if (columns.start > 0) entries.start = search(p->indices, entries, columns.start);
    if (columns.end < p->columns) entries.end = search(p->indices, entries, columns.end);
    const double factor = get(p->x, row * p->stride, is_single);
    for (int64_t at = entries.start; at < entries.end; at++) {
      const uint64_t place = read_once(&p->indices[at]) - columns.start;
      if (__builtin_expect(place >= count, false)) return false;
      const double value = get(p->values, at, is_single);
      for (int64_t j = 0; j < width; j++) {
        const double term = value * (width == 1 ? factor : get(p->x, row * p->stride + j, is_single));
        put(result, place * width + j, get(result, place * width + j, is_single) + term, is_single);
      }
    }
  }
  return true;
}

INLINED bool multiply(const SparseProduct *p, int64_t task, const bool is_single) {
  const Range share = share_of(p->is_transposed ? p->columns : p->rows.count, task, p->tasks);
  if (p->is_transposed) {
    return p->width == 1 ? multiply_transposed(p, share, is_single, 1) : multiply_transposed(p, share, is_single, p->width);
  }
  if (p->width > 1) return multiply_matrix(p, share, is_single);
  return p->stride == 0 ? multiply_vector(p, share, is_single, 0) : multiply_vector(p, share, is_single, 1);
}

ALSO_FOR_AVX2 static void run_task(const void *context, int64_t task, int thread) {
  (void)thread;
  /* A copy, which no store can be taken to change. */
  const SparseProduct p = *(const SparseProduct *)context;
  if (!(p.is_single ? multiply(&p, task, true) : multiply(&p, task, false))) *p.rows.strayed = true;
}

void run_sparse_product(Job *job, Engine *engine) {
  atomic_bool strayed = false;
  SparseProduct p = {.rows = read_rows(job, 0, &strayed)};
  p.columns = read_integer(job, 1, INT32_MAX);
  const int64_t size = read_integer(job, 4, 8);
  require(job, size == 4 || size == 8, "the values are not floats");
  p.is_single = size == 4;
  p.is_transposed = read_integer(job, 0, 1);
  p.width = read_integer(job, 1, INT32_MAX);
  if (job->error) return;
  const int64_t depth = p.is_transposed ? p.rows.count : p.columns, height = p.is_transposed ? p.columns : p.rows.count;
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  int64_t stride;
  Reach reach = read_strides(job, &stride, size, &depth, 1);
  reach.above += (double)(p.width - 1) * size;
  p.x = locate(job, 3, offset, size, reach);
  p.stride = stride / size;
  require(job, p.is_transposed || p.width > 1 || p.stride == 0 || p.stride == 1, "the vector has gaps");
  p.indices = locate_items(job, 1, p.rows.entries, sizeof *p.indices);
  p.values = locate_items(job, 2, p.rows.entries, size);
  p.result = locate_items(job, 4, (double)height * p.width, size);
  if (job->error) return;

  int threads = threads_for(p.rows.entries * (NANOSECONDS_PER_ENTRY + p.width * NANOSECONDS_PER_TERM), engine->threads);
  if (p.is_transposed) threads = max(1, min(threads, p.rows.entries / p.rows.count * p.width / MIN_TERMS_PER_SEARCH));
  p.tasks = threads == 1 || p.is_transposed ? threads : threads * TASKS_PER_THREAD;
  run_tasks(run_task, &p, p.tasks, threads);
  require(job, !strayed, "an entry lies outside the matrix");
}
