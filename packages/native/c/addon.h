/* What the files that export functions to JavaScript share. */
#pragma once
#include <node_api.h>

#include "ndkit.h"

typedef struct Async Async;

/* Each load of the addon has one of these. */
typedef struct {
  Engine engine;
  napi_ref *watched;
  uint32_t watched_capacity;
  Async *async;
} Instance;

typedef struct {
  Instance *instance;
  size_t count;
  napi_value values[1 + MAX_OPERANDS];
} Call;

/* Missing arguments, up to `wanted`, read as undefined. */
static inline void read_call(napi_env env, napi_callback_info info, size_t wanted, Call *call) {
  call->count = wanted;
  napi_get_cb_info(env, info, &call->count, call->values, NULL, (void **)&call->instance);
}

static inline napi_value refuse(napi_env env, const char *message) {
  napi_throw_type_error(env, NULL, message);
  return NULL;
}

/* Reads a job's numbers and its operands, or else throws and returns false. */
bool read_job(napi_env env, napi_callback_info info, Call *call, Buffer buffers[MAX_OPERANDS], Job *job);
void throw_job_error(napi_env env, const char *error);

void export_async(napi_env env, napi_value exports, Instance *instance);
void export_mapping(napi_env env, napi_value exports);
void export_procedures(napi_env env, napi_value exports, Instance *instance);
