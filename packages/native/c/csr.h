/* The rows of a CSR matrix, whose arrays are checked as they are read: another thread could change them meanwhile. */
#pragma once
#include <stdatomic.h>

#include "routines.h"

enum { TASKS_PER_THREAD = 4 };

typedef struct {
  const int32_t *starts;
  int64_t count, entries;
  atomic_bool *strayed;
} Rows;

typedef struct {
  int64_t start, end;
} Range;

/* Reads the number of rows and of entries. */
static inline Rows read_rows(Job *job, int buffer, atomic_bool *strayed) {
  const int64_t count = read_integer(job, 1, INT32_MAX), entries = read_integer(job, 1, INT32_MAX);
  return (Rows){locate_items(job, buffer, count + 1, sizeof(int32_t)), count, entries, strayed};
}

INLINED int32_t read_once(const int32_t *item) { return __atomic_load_n(item, __ATOMIC_RELAXED); }

/* A row that lies outside the entries is taken as empty. */
INLINED Range entries_of(const Rows *rows, int64_t row) {
  const Range range = {read_once(&rows->starts[row]), read_once(&rows->starts[row + 1])};
  if (__builtin_expect(range.start >= 0 && range.start <= range.end && range.end <= rows->entries, true)) return range;
  *rows->strayed = true;
  return (Range){0, 0};
}

/* One of `parts` even shares of `count` things. */
static inline Range share_of(int64_t count, int64_t part, int64_t parts) {
  return (Range){count * part / parts, count * (part + 1) / parts};
}
