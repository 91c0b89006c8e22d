/* Moves the rows of a CSR matrix, whatever its items are. The job is one of:
 *
 *   rows, entries, itemSize, PICK, the rows and the entries of the result
 *   rows, entries, itemSize, EXPAND, columns
 *
 * The operands are indptr, an item for each entry, and the result. To pick rows, there follow their numbers and the
 * result's indptr. To expand all the rows into a dense matrix, there follow the indices. */
#include "csr.h"

enum { PICK, EXPAND };

static const double NANOSECONDS_PER_ROW = 5, NANOSECONDS_PER_BYTE_MOVED = 0.03;

typedef struct {
  Rows rows, picked;
  const char *items;
  char *result;
  const int32_t *picks, *indices;
  int64_t item_size, columns, tasks;
} Move;

static void pick_rows(const void *context, int64_t task, int thread) {
  (void)thread;
  const Move *m = context;
  const Range share = share_of(m->picked.count, task, m->tasks);
  for (int64_t i = share.start; i < share.end; i++) {
    const int64_t row = read_once(&m->picks[i]);
    const bool exists = row >= 0 && row < m->rows.count;
    const Range from = entries_of(&m->rows, exists ? row : 0), to = entries_of(&m->picked, i);
    if (!exists || from.end - from.start != to.end - to.start) {
      *m->rows.strayed = true;
      return;
    }
    memmove(m->result + to.start * m->item_size, m->items + from.start * m->item_size, (to.end - to.start) * m->item_size);
  }
}

/* Each row is zeroed just before its entries are written, which then find it in the cache. */
INLINED void expand_sized(const Move m, Range share, const int64_t size) {
  for (int64_t row = share.start; row < share.end; row++) {
    char *dense = memset(m.result + row * m.columns * size, 0, m.columns * size);
    const Range entries = entries_of(&m.rows, row);
    for (int64_t at = entries.start; at < entries.end; at++) {
      const uint64_t column = (uint32_t)read_once(&m.indices[at]);
      if (column < (uint64_t)m.columns) memmove(dense + column * size, m.items + at * size, size);
      else *m.rows.strayed = true;
    }
  }
}

static void expand_rows(const void *context, int64_t task, int thread) {
  (void)thread;
  const Move *m = context;
  const Range share = share_of(m->rows.count, task, m->tasks);
  if (m->item_size == 8) expand_sized(*m, share, 8);
  else if (m->item_size == 4) expand_sized(*m, share, 4);
  else if (m->item_size == 1) expand_sized(*m, share, 1);
  else expand_sized(*m, share, m->item_size);
}

void run_sparse_rows(Job *job, Engine *engine) {
  atomic_bool strayed = false;
  Move m = {.rows = read_rows(job, 0, &strayed)};
  m.item_size = read_integer(job, 1, 16);
  m.items = locate_items(job, 1, m.rows.entries * m.item_size, 1);
  const bool picks = read_integer(job, PICK, EXPAND) == PICK;
  if (picks) {
    m.picked = read_rows(job, 4, &strayed);
    m.picks = locate_items(job, 3, m.picked.count, sizeof *m.picks);
  } else {
    m.columns = read_integer(job, 1, INT32_MAX);
    m.indices = locate_items(job, 3, m.rows.entries, sizeof *m.indices);
  }
  const double rows = picks ? m.picked.count : m.rows.count;
  const double bytes = (picks ? m.picked.entries : rows * m.columns) * m.item_size;
  m.result = locate_items(job, 2, bytes, 1);
  if (job->error) return;

  const int threads = threads_for(rows * NANOSECONDS_PER_ROW + bytes * NANOSECONDS_PER_BYTE_MOVED, engine->threads);
  m.tasks = threads == 1 ? 1 : threads * TASKS_PER_THREAD;
  run_tasks(picks ? pick_rows : expand_rows, &m, m.tasks, threads);
  require(job, !strayed, "an entry lies outside the matrix");
}
