/* Calls the procedures of dense linear algebra. A job is the procedure's number, and then each of its arguments:
 *
 *   a number or a flag   itself
 *   a list               buffer, byteOffset, length
 *   a block              its list, then offset, rows, columns, rowStride, columnStride, imaginary
 *
 * Then comes 0 for a single call, whose result is the answer. Otherwise come the most threads to use, a list with room
 * for the result of each call, and for each block how far it moves with the call's number and with the thread's. */
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "addon.h"
#include "procedure.h"
#include "system.h"

enum { MAX_NAME = 64, MAX_PARAMETERS = 12, TASKS_PER_THREAD = 16 };

typedef struct {
  const Procedure *procedure;
  Argument arguments[MAX_PARAMETERS];
  int block_count;
  struct {
    int parameter;
    int64_t per_call, per_thread;
  } moves[MAX_PARAMETERS];
  List results;
  int64_t calls_per_task;
  atomic_bool *has_strayed;
} Calls;

static const ProcedureSet *procedures_for(const Engine *engine) {
#ifdef __x86_64__
  extern const ProcedureSet procedure_set_avx512, procedure_set_avx2, procedure_set_sse2;
  if (strcmp(engine->isa.name, "avx512") == 0) return &procedure_set_avx512;
  return strcmp(engine->isa.name, "avx2") == 0 ? &procedure_set_avx2 : &procedure_set_sse2;
#else
  extern const ProcedureSet procedure_set_neon;
  (void)engine;
  return &procedure_set_neon;
#endif
}

/* A procedure owns nothing and calls no JavaScript, so it can be left at any point. */
static _Thread_local jmp_buf caller;

void out_of_bounds(void) { RETURN_TO(caller, 1); }

static int64_t read_any_integer(Job *job) { return read_integer(job, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER); }

static List read_list(Job *job) {
  const int buffer = read_integer(job, 0, MAX_OPERANDS);
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER), length = read_integer(job, 0, MAX_SAFE_INTEGER);
  return (List){(double *)locate(job, buffer, offset, sizeof(double), (Reach){.above = length * sizeof(double)}), length};
}

/* The procedures check their own accesses. This only keeps their loops from running on for ever without leaving the list. */
static void read_block(Job *job, Block *a) {
  a->data = read_list(job);
  a->offset = read_any_integer(job);
  int64_t *fields[] = {&a->rows, &a->columns, &a->rowStride, &a->columnStride, &a->imaginary};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) *fields[i] = read_integer(job, 0, MAX_SAFE_INTEGER);
  const double entries = (double)a->rows * a->columns;
  const bool fits = entries == 0 ? a->rows + a->columns <= INT32_MAX
                                 : entries <= a->data.length && a->rowStride > 0 && a->columnStride > 0;
  require(job, fits, "a block has more entries than its memory");
}

static void read_arguments(Job *job, Calls *calls) {
  const char *kinds = calls->procedure->signature;
  require(job, strlen(kinds) <= MAX_PARAMETERS, "the procedure has too many parameters");
  calls->block_count = 0;
  for (int i = 0; !job->error && kinds[i]; i++) {
    Argument *argument = &calls->arguments[i];
    if (kinds[i] == 'b') {
      read_block(job, &argument->block);
      calls->moves[calls->block_count++].parameter = i;
    } else if (kinds[i] == 'l') argument->list = read_list(job);
    else if (kinds[i] == 'i') argument->integer = read_any_integer(job);
    else if (job->next < job->end) argument->real = *job->next++;
    else require(job, false, "a number in the job is missing");
  }
}

static void call_once(const Calls *calls, int64_t task, int thread) {
  (void)task, (void)thread;
  calls->results.items[0] = calls->procedure->run(calls->arguments);
}

static void call_in_turn(const Calls *calls, int64_t task, int thread) {
  Argument arguments[MAX_PARAMETERS];
  memcpy(arguments, calls->arguments, sizeof arguments);
  const int64_t first = task * calls->calls_per_task, end = min(first + calls->calls_per_task, calls->results.length);
  for (int64_t index = first; index < end; index++) {
    for (int i = 0; i < calls->block_count; i++) {
      const int parameter = calls->moves[i].parameter;
      const int64_t distance = index * calls->moves[i].per_call + thread * calls->moves[i].per_thread;
      arguments[parameter].block.offset = calls->arguments[parameter].block.offset + distance;
    }
    calls->results.items[index] = calls->procedure->run(arguments);
  }
}

static void guard(void (*work)(const Calls *, int64_t, int), const Calls *calls, int64_t task, int thread) {
  if (MARK_PLACE(caller) == 0) work(calls, task, thread);
  else *calls->has_strayed = true;
}

static void run_task(const void *calls, int64_t task, int thread) { guard(call_in_turn, calls, task, thread); }

static void share_calls(Job *job, Calls *calls, int threads) {
  calls->results = read_list(job);
  for (int i = 0; i < calls->block_count; i++) {
    calls->moves[i].per_call = read_any_integer(job);
    calls->moves[i].per_thread = read_any_integer(job);
  }
  const int64_t count = calls->results.length;
  if (job->error || count == 0) return;
  calls->calls_per_task = ceil_divide(count, threads == 1 ? 1 : threads * TASKS_PER_THREAD);
  run_tasks(run_task, calls, ceil_divide(count, calls->calls_per_task), threads);
}

static double run(Job *job, const Engine *engine) {
  const ProcedureSet *set = procedures_for(engine);
  double result = 0;
  atomic_bool has_strayed = false;
  Calls calls;
  calls.procedure = &set->procedures[read_integer(job, 0, set->count - 1)];
  calls.results = (List){&result, 1};
  calls.has_strayed = &has_strayed;
  read_arguments(job, &calls);
  const int threads = read_integer(job, 0, MAX_THREADS);
  if (job->error) return 0;
  if (threads == 0) guard(call_once, &calls, 0, 0);
  else share_calls(job, &calls, min(threads, max(engine->threads, 1)));
  require(job, !has_strayed, "the procedure reaches outside its memory");
  return result;
}

static napi_value run_procedure(napi_env env, napi_callback_info info) {
  Call call;
  Buffer buffers[MAX_OPERANDS];
  Job job;
  if (!read_job(env, info, &call, buffers, &job)) return NULL;
  const double result = run(&job, &call.instance->engine);
  napi_value answer = NULL;
  if (job.error) throw_job_error(env, job.error);
  else napi_create_double(env, result, &answer);
  return answer;
}

static napi_value find_procedure(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  char name[MAX_NAME];
  if (napi_get_value_string_utf8(env, call.values[0], name, MAX_NAME, NULL) != napi_ok) {
    return refuse(env, "findProcedure: expected a name");
  }
  const ProcedureSet *set = procedures_for(&call.instance->engine);
  for (int i = 0; i < set->count; i++) {
    if (strcmp(set->procedures[i].name, name) != 0) continue;
    napi_value number;
    napi_create_int32(env, i, &number);
    return number;
  }
  return refuse(env, "findProcedure: the addon was built without that procedure");
}

void export_procedures(napi_env env, napi_value exports, Instance *instance) {
  const napi_property_descriptor functions[] = {
      {"findProcedure", .method = find_procedure, .data = instance},
      {"runProcedure", .method = run_procedure, .data = instance},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
}
