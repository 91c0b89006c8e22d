/* The jobs that routines of the transforms, the draws and the sparse matrices run. */
#pragma once
#include <string.h>

#include "ndkit.h"

void run_draws(Job *job, Engine *engine);
void run_fft(Job *job, Engine *engine);
void run_sparse_product(Job *job, Engine *engine);
void run_sparse_rows(Job *job, Engine *engine);

static inline bool has_isa(const Engine *engine, const char *name) { return strcmp(engine->isa.name, name) == 0; }

/* Any double will do, NaN too. */
static inline double read_double(Job *job) {
  if (job->next < job->end) return *job->next++;
  require(job, false, "a number in the job is missing");
  return 0;
}

/* The start of a buffer that must have so many items, of a size that is a power of two. */
static inline void *locate_items(Job *job, int buffer, double count, int64_t item_size) {
  return locate(job, buffer, 0, min(item_size, 8), (Reach){.above = count * item_size});
}
void run_resample(Job *job, Engine *engine);
