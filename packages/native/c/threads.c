/* One pool of helper threads for the whole process.
 *
 * The caller always works too, and takes over the tasks of any helper that is late, so a busy machine costs
 * little. One caller has the pool at a time; another that finds it taken works alone. Helpers
 * start on first need, and are unknown to the event loop, so they never keep the process alive. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "ndkit.h"
#include "system.h"

/* Jobs come in bursts and waking a thread takes tens of microseconds, so a helper waits before it sleeps. */
enum { SPIN_NANOSECONDS = 200000, NANOSECONDS_PER_THREAD = 4000 };
enum { PATIENCE_NANOSECONDS = 150000 };

typedef struct {
  /* Each thread begins with its own range of tasks, so that repeated jobs find their data in its cache. */
  _Alignas(CACHE_LINE) atomic_int_fast64_t next;
  int64_t start, end;
  _Alignas(CACHE_LINE) atomic_bool called;
  atomic_bool asleep;
  pthread_mutex_t lock;
  pthread_cond_t wake;
} Member;

static struct {
  atomic_bool taken;
  int started; /* helpers; member 0 is the caller */
  Task *task;
  const void *context;
  int threads;
  bool is_backwards;
  /* A helper may read the job only after counting itself in and then finding it open. */
  atomic_bool open;
  atomic_int inside;
  Member members[MAX_THREADS];
} pool;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* One turn of a wait. Now and then it offers the core, in case the thread we wait for needs this one. */
static void relax(unsigned turn) {
  if (turn % 128 == 127) sched_yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __asm__ volatile("yield");
#endif
}

static void work(int thread) {
  for (int i = 0; i < pool.threads; i++) {
    Member *owner = &pool.members[(thread + i) % pool.threads];
    for (int64_t index; (index = atomic_fetch_add(&owner->next, 1)) < owner->end;) {
      pool.task(pool.context, pool.is_backwards ? owner->start + owner->end - 1 - index : index, thread);
    }
  }
}

static void wait_for_call(Member *self) {
  const int64_t deadline = now() + SPIN_NANOSECONDS;
  for (unsigned turn = 0; !self->called && now() < deadline; turn++) relax(turn);
  if (!self->called) {
    pthread_mutex_lock(&self->lock);
    self->asleep = true;
    while (!self->called) pthread_cond_wait(&self->wake, &self->lock);
    self->asleep = false;
    pthread_mutex_unlock(&self->lock);
  }
  self->called = false;
}

static void call(Member *helper) {
  helper->called = true;
  if (!helper->asleep) return;
  pthread_mutex_lock(&helper->lock);
  pthread_mutex_unlock(&helper->lock);
  pthread_cond_signal(&helper->wake);
}

static void *help(void *member) {
  const int thread = (Member *)member - pool.members;
  for (;;) {
    wait_for_call(member);
    pool.inside++;
    if (pool.open && thread < pool.threads) work(thread);
    pool.inside--;
  }
  return NULL;
}

/* Starts as many of the helpers as the system allows. */
static void start_helpers(int wanted) {
  if (pool.started == 0 && !pin_library()) return;
  while (pool.started < wanted) {
    Member *member = &pool.members[pool.started + 1];
    pthread_mutex_init(&member->lock, NULL);
    pthread_cond_init(&member->wake, NULL);
    pthread_t thread;
    if (!start_thread(&thread, "ndkit", help, member)) break;
    pthread_detach(thread);
    pool.started++;
  }
}

/* A helper that is long in finishing may have lost its core, and the system will give it ours only if that is idle. */
static void wait_for_helpers(void) {
  if (pool.inside == 0) return;
  const int64_t deadline = now() + PATIENCE_NANOSECONDS;
  for (unsigned turn = 0; pool.inside > 0; turn++) {
    if (now() < deadline) relax(turn);
    else nap();
  }
}

int threads_for(double nanoseconds, int limit) {
  const double worthwhile = nanoseconds / NANOSECONDS_PER_THREAD;
  return worthwhile >= limit ? limit : max(worthwhile, 1);
}

void run_tasks(Task *task, const void *context, int64_t count, int threads) {
  /* Every other job runs from the end, and so begins with the memory that the last one left in the cache. */
  static _Thread_local bool was_backwards;
  if (count > 1) was_backwards = !was_backwards;
  /* A copy, since a task may run tasks of its own. */
  const bool is_backwards = was_backwards;
  threads = min(threads, count);
  if (threads <= 1 || atomic_exchange(&pool.taken, true)) {
    for (int64_t index = 0; index < count; index++) task(context, is_backwards ? count - 1 - index : index, 0);
    return;
  }
  if (pool.started < threads - 1) start_helpers(threads - 1);
  threads = min(threads, pool.started + 1);

  pool.task = task;
  pool.context = context;
  pool.threads = threads;
  pool.is_backwards = is_backwards;
  for (int i = 0; i < threads; i++) {
    pool.members[i].next = pool.members[i].start = count * i / threads;
    pool.members[i].end = count * (i + 1) / threads;
  }
  pool.open = true;
  for (int i = 1; i < threads; i++) call(&pool.members[i]);
  work(0);
  pool.open = false;
  wait_for_helpers();
  pool.taken = false;
}
