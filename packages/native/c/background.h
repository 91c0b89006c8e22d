/* A thread that runs a list of jobs while the JavaScript thread that made it goes on. Only that thread calls these. */
#pragma once
#include "ndkit.h"

typedef struct Background Background;

/* The most jobs in one list. */
enum { MAX_LISTED_JOBS = 4096 };

typedef struct {
  int64_t done;      /* how many jobs ran and passed their checks */
  bool check_failed; /* of the one after those */
  const char *error; /* likewise */
} Outcome;

/* The thread calls `on_end` each time that it stops. NULL if the system refuses a thread. */
Background *open_background(void (*on_end)(void *context), void *context);
/* Waits for the job that is running, and drops the others. */
void close_background(Background *background);

/* Whether the list has been started, and not yet collected. Meanwhile it cannot be added to or started. */
bool is_started(const Background *background);
/* Whether `collect_jobs` would return at once. */
bool has_stopped(Background *background);

/* Adds a copy of a job to the list. Its buffers must stay as they are until the list is collected. */
void list_job(Job *job, Background *background);
/* Runs the list in order, with the instruction set and threads of `settings`, until a job fails. */
void start_jobs(Background *background, const Engine *settings);
/* Of the jobs that have not begun, only those among the first `count` will. */
void limit_jobs(Background *background, int64_t count);
/* Waits until the thread has stopped, and empties the list. */
Outcome collect_jobs(Background *background);
