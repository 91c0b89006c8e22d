/* The Node-API glue of the background thread. src/addon.ts documents each function.
 *
 * JavaScript runs during these jobs, and may transfer or drop any buffer. So the bytes themselves are held until
 * the jobs are collected, and a buffer that could shrink is refused. */
#include <stdlib.h>

#include "addon.h"
#include "background.h"
#include "ffi.h"

struct Async {
  Instance *instance;
  Background *background;
  napi_threadsafe_function on_end;
  Store **held;
  size_t held_count, held_capacity;
};

static void release_down_to(Async *async, size_t count) {
  while (async->held_count > count) release_store(async->held[--async->held_count]);
}

/* On the background thread. */
static void signal_end(void *context) {
  napi_call_threadsafe_function(((Async *)context)->on_end, NULL, napi_tsfn_nonblocking);
}

/* By the time that a signal arrives, its jobs may have been collected and others started. */
static void deliver_end(napi_env env, napi_value on_end, void *instance, void *data) {
  (void)data;
  /* Node passes no environment to the signals that are left when a thread ends. */
  const Async *async = env ? ((Instance *)instance)->async : NULL;
  if (!async || !is_started(async->background) || !has_stopped(async->background)) return;
  napi_value undefined;
  napi_get_undefined(env, &undefined);
  napi_call_function(env, undefined, on_end, 0, NULL, NULL);
}

/* Hooks run in reverse order, so this one comes before that of the thread-safe function, and before any finalizer. */
static void close_async(void *context) {
  Async *async = context;
  async->instance->async = NULL;
  close_background(async->background);
  release_down_to(async, 0);
  napi_release_threadsafe_function(async->on_end, napi_tsfn_abort);
  free(async->held);
  free(async);
}

static bool open_async(napi_env env, Instance *instance, napi_value on_end) {
  Async *async = can_hold_stores(env) ? calloc(1, sizeof *async) : NULL;
  if (!async) return false;
  napi_value name;
  napi_create_string_utf8(env, "ndkit", NAPI_AUTO_LENGTH, &name);
  if (napi_create_threadsafe_function(env, on_end, NULL, name, 0, 1, NULL, NULL, instance, deliver_end, &async->on_end) ==
      napi_ok) {
    napi_unref_threadsafe_function(env, async->on_end);
    /* Making the function runs the user's async hooks, which could have come here first. */
    async->background = instance->async ? NULL : open_background(signal_end, async);
    if (async->background) {
      async->instance = instance;
      instance->async = async;
      napi_add_env_cleanup_hook(env, close_async, async);
      return true;
    }
    napi_release_threadsafe_function(async->on_end, napi_tsfn_abort);
  }
  free(async);
  return false;
}

static napi_value open_call(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  napi_valuetype type;
  napi_typeof(env, call.values[0], &type);
  if (type != napi_function) return refuse(env, "openBackground: expected a function");
  if (call.instance->async) return refuse(env, "openBackground: it is open already");
  napi_value result;
  napi_get_boolean(env, open_async(env, call.instance, call.values[0]), &result);
  return result;
}

/* These two throw if they return NULL. */
static Async *opened(napi_env env, const Call *call) {
  if (!call->instance->async) refuse(env, "the background thread is not open");
  return call->instance->async;
}

static Async *unstarted(napi_env env, const Call *call) {
  Async *async = opened(env, call);
  if (!async || !is_started(async->background)) return async;
  refuse(env, "the jobs that were started have not been collected");
  return NULL;
}

static void hold_operands(napi_env env, Async *async, const Call *call, Job *job) {
  if (async->held_count + MAX_OPERANDS > async->held_capacity) {
    const size_t capacity = 2 * async->held_capacity + MAX_OPERANDS;
    Store **grown = realloc(async->held, capacity * sizeof *grown);
    require(job, grown, OUT_OF_MEMORY);
    if (!grown) return;
    async->held = grown;
    async->held_capacity = capacity;
  }
  for (int i = 0; i < job->buffer_count; i++) {
    /* A job can reach nothing in an empty one. */
    if (job->buffers[i].size == 0) continue;
    Store *store = hold_fixed_store(env, call->values[1 + i]);
    require(job, store, "an operand's buffer is resizable");
    if (store) async->held[async->held_count++] = store;
  }
}

static napi_value list_call(napi_env env, napi_callback_info info) {
  Call call;
  Buffer buffers[MAX_OPERANDS];
  Job job;
  Async *async = read_job(env, info, &call, buffers, &job) ? unstarted(env, &call) : NULL;
  if (!async) return NULL;
  const size_t held_before = async->held_count;
  hold_operands(env, async, &call, &job);
  list_job(&job, async->background);
  if (!job.error) return NULL;
  release_down_to(async, held_before);
  throw_job_error(env, job.error);
  return NULL;
}

static napi_value start_call(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 0, &call);
  Async *async = unstarted(env, &call);
  if (!async) return NULL;
  napi_ref_threadsafe_function(env, async->on_end);
  start_jobs(async->background, &call.instance->engine);
  return NULL;
}

static napi_value limit_call(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  int64_t count;
  if (napi_get_value_int64(env, call.values[0], &count) != napi_ok) return refuse(env, "limitJobs: expected a number");
  Async *async = opened(env, &call);
  if (async) limit_jobs(async->background, count);
  return NULL;
}

static napi_value collect_call(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 0, &call);
  Async *async = opened(env, &call);
  if (!async) return NULL;
  const Outcome outcome = collect_jobs(async->background);
  release_down_to(async, 0);
  napi_unref_threadsafe_function(env, async->on_end);

  napi_property_descriptor fields[] = {
      {"done", .attributes = napi_enumerable},
      {"checkFailed", .attributes = napi_enumerable},
      {"error", .attributes = napi_enumerable},
  };
  napi_create_int64(env, outcome.done, &fields[0].value);
  napi_get_boolean(env, outcome.check_failed, &fields[1].value);
  if (outcome.error) {
    throw_job_error(env, outcome.error);
    napi_get_and_clear_last_exception(env, &fields[2].value);
  }
  napi_value result;
  napi_create_object(env, &result);
  napi_define_properties(env, result, fields[2].value ? 3 : 2, fields);
  return result;
}

void export_async(napi_env env, napi_value exports, Instance *instance) {
  const napi_property_descriptor functions[] = {
      {"openBackground", .method = open_call, .data = instance},
      {"listJob", .method = list_call, .data = instance},
      {"startJobs", .method = start_call, .data = instance},
      {"limitJobs", .method = limit_call, .data = instance},
      {"collectJobs", .method = collect_call, .data = instance},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
}
