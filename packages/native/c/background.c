/* Runs copies of jobs through the entry points that check them, with an engine of its own. A listed job is:
 *
 *   entry, key, programLength, the job that prepares its program…, length, the job itself…
 *
 * `entry` is a place in ENTRIES. A ticket belongs to one engine, so a program goes by `key` here, and its ticket
 * is filled in. */
#include "background.h"

#include <stdlib.h>
#include <string.h>

#include "system.h"

typedef void Entry(Job *job, Engine *engine);

static Entry *const ENTRIES[] = {run_program, run_matmul, run_gather, run_sort, run_convolve};

typedef struct {
  Entry *entry;
  int64_t key, program_length, length;
  double *program, *numbers; /* both lie after the buffers */
  int buffer_count;
  Buffer buffers[];
} Listed;

struct Background {
  void (*on_end)(void *context);
  void *context;
  pthread_t thread;
  bool is_started;

  /* These belong to the background thread while `is_running`, and otherwise to the other one. */
  Engine engine;
  struct {
    int64_t key, ticket;
  } prepared[MAX_PROGRAMS];
  Listed *jobs[MAX_LISTED_JOBS];
  int64_t count;
  Outcome outcome;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  bool is_running, is_closing;
  int64_t limit;
};

static Job job_over(const Listed *listed, const double *numbers, int64_t length) {
  return (Job){.next = numbers, .end = numbers + length, .buffers = listed->buffers, .buffer_count = listed->buffer_count};
}

static Job run_once(Background *b, const Listed *listed) {
  Job job = job_over(listed, listed->numbers, listed->length);
  listed->entry(&job, &b->engine);
  return job;
}

static Job run_listed(Background *b, Listed *listed) {
  if (listed->entry != run_program) return run_once(b, listed);
  const int64_t place = listed->key % MAX_PROGRAMS;
  if (b->prepared[place].key == listed->key) {
    listed->numbers[0] = b->prepared[place].ticket;
    const Job job = run_once(b, listed);
    if (job.answer != UNPREPARED) return job;
  }
  Job preparing = job_over(listed, listed->program, listed->program_length);
  prepare_program(&preparing, &b->engine);
  if (preparing.error) return preparing;
  b->prepared[place].key = listed->key;
  listed->numbers[0] = b->prepared[place].ticket = preparing.answer;
  return run_once(b, listed);
}

static void *serve(void *background) {
  Background *b = background;
  pthread_mutex_lock(&b->lock);
  while (!b->is_closing) {
    Outcome *outcome = &b->outcome;
    if (!b->is_running) {
      pthread_cond_wait(&b->changed, &b->lock);
    } else if (outcome->done < b->limit && !outcome->error && !outcome->check_failed) {
      pthread_mutex_unlock(&b->lock);
      const Job job = run_listed(b, b->jobs[outcome->done]);
      if (job.error) outcome->error = job.error;
      else if (job.answer == CHECK_FAILED) outcome->check_failed = true;
      else outcome->done++;
      pthread_mutex_lock(&b->lock);
    } else {
      b->is_running = false;
      pthread_mutex_unlock(&b->lock);
      pthread_cond_signal(&b->changed);
      b->on_end(b->context);
      pthread_mutex_lock(&b->lock);
    }
  }
  pthread_mutex_unlock(&b->lock);
  return NULL;
}

static void empty_list(Background *b) {
  while (b->count > 0) free(b->jobs[--b->count]);
}

static void free_background(Background *b) {
  empty_list(b);
  free_engine(&b->engine);
  pthread_cond_destroy(&b->changed);
  pthread_mutex_destroy(&b->lock);
  free(b);
}

Background *open_background(void (*on_end)(void *context), void *context) {
  Background *b = calloc(1, sizeof *b);
  if (!b) return NULL;
  b->on_end = on_end;
  b->context = context;
  pthread_mutex_init(&b->lock, NULL);
  pthread_cond_init(&b->changed, NULL);
  if (start_thread(&b->thread, "ndkit-async", serve, b)) return b;
  free_background(b);
  return NULL;
}

void close_background(Background *b) {
  pthread_mutex_lock(&b->lock);
  b->is_closing = true;
  pthread_mutex_unlock(&b->lock);
  pthread_cond_signal(&b->changed);
  pthread_join(b->thread, NULL);
  free_background(b);
}

bool is_started(const Background *b) { return b->is_started; }

bool has_stopped(Background *b) {
  pthread_mutex_lock(&b->lock);
  const bool is_running = b->is_running;
  pthread_mutex_unlock(&b->lock);
  return !is_running;
}

/* Reads a length, and steps over so many numbers. */
static const double *skip_numbers(Job *job, int64_t least, int64_t *length) {
  *length = read_integer(job, least, job->end - job->next - 1);
  const double *first = job->next;
  if (!job->error) job->next += *length;
  return first;
}

void list_job(Job *job, Background *b) {
  Listed head = {.buffer_count = job->buffer_count};
  head.entry = ENTRIES[read_integer(job, 0, sizeof ENTRIES / sizeof *ENTRIES - 1)];
  head.key = read_integer(job, 1, MAX_SAFE_INTEGER);
  const double *program = skip_numbers(job, 0, &head.program_length);
  const double *numbers = skip_numbers(job, 1, &head.length);
  require(job, b->count < MAX_LISTED_JOBS, "too many jobs are listed");
  if (job->error) return;

  const size_t buffer_bytes = head.buffer_count * sizeof(Buffer);
  Listed *listed = malloc(sizeof head + buffer_bytes + (head.program_length + head.length) * sizeof(double));
  require(job, listed, OUT_OF_MEMORY);
  if (!listed) return;
  *listed = head;
  memcpy(listed->buffers, job->buffers, buffer_bytes);
  listed->program = memcpy(listed->buffers + head.buffer_count, program, head.program_length * sizeof(double));
  listed->numbers = memcpy(listed->program + head.program_length, numbers, head.length * sizeof(double));
  b->jobs[b->count++] = listed;
}

void start_jobs(Background *b, const Engine *settings) {
  /* A prepared program holds the kernels of one instruction set. */
  if (b->engine.isa.set != settings->isa.set) memset(b->prepared, 0, sizeof b->prepared);
  b->engine.isa = settings->isa;
  b->engine.threads = settings->threads;
  b->is_started = true;
  pthread_mutex_lock(&b->lock);
  b->limit = b->count;
  b->is_running = true;
  pthread_mutex_unlock(&b->lock);
  pthread_cond_signal(&b->changed);
}

void limit_jobs(Background *b, int64_t count) {
  pthread_mutex_lock(&b->lock);
  b->limit = min(b->limit, count);
  pthread_mutex_unlock(&b->lock);
}

Outcome collect_jobs(Background *b) {
  pthread_mutex_lock(&b->lock);
  while (b->is_running) pthread_cond_wait(&b->changed, &b->lock);
  pthread_mutex_unlock(&b->lock);
  const Outcome outcome = b->outcome;
  b->outcome = (Outcome){0};
  b->is_started = false;
  empty_list(b);
  return outcome;
}
