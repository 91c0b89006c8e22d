/* What @ndkit/pointer needs beyond koffi. src/ffi.ts documents each function that JavaScript sees. */
#pragma once
#include <node_api.h>
#include <stdbool.h>
#include <stdint.h>

#include "system.h"

typedef struct {
  uint64_t integers[2], floats[4];
} Result;

/* One call of a trampoline. The assembly in trampolines.c and `FRAME` in src/ffi.ts rely on this layout. */
typedef struct {
  /* The argument registers. The last integer is x8 on arm64, and rax on x64. */
  uint64_t integers[9], floats[8];
  void *stack_arguments;
  void *trampoline;
  Result result;
  /* Set by JavaScript once `result` is complete. */
  uint64_t is_answered;
} Frame;

/* What every trampoline in one range of addresses does. */
typedef struct Range {
  /* Either a function to jump to, with errno cleared, or a handler for calls. */
  void *target;
  void (*handle)(const struct Range *, Frame *);
  void *context;
  /* The size of a result that is returned through memory, or 0. */
  uint32_t result_bytes;
} Range;

/* The first of a range of trampolines that nothing has had before, or NULL if the system refuses the memory. */
void *reserve_trampolines(Range range);

/* Frees a block from `lend`, and lets go of its buffer. Any thread may call it. */
void free_loan(void *block);

/* A reference to a buffer's bytes, which stay where they are even if the buffer is transferred or collected. */
typedef struct Store Store;

/* Only on V8 may this be called. */
bool can_hold_stores(napi_env env);
/* That of an ArrayBuffer or a view, or NULL if the buffer could shrink. */
Store *hold_fixed_store(napi_env env, napi_value bytes);
void release_store(Store *store);

void export_v8(napi_env env, napi_value exports);

/* Adds the property `ffi`, on the platforms that have trampolines. */
void export_ffi(napi_env env, napi_value exports);

static inline napi_value from_address(napi_env env, const void *address) {
  napi_value value;
  napi_create_bigint_uint64(env, (uintptr_t)address, &value);
  return value;
}

/* NULL unless it is a bigint. */
static inline void *to_address(napi_env env, napi_value value) {
  uint64_t address = 0;
  bool is_exact;
  napi_get_value_bigint_uint64(env, value, &address, &is_exact);
  return (void *)(uintptr_t)address;
}

/* Missing arguments read as undefined. It returns the function's own data. */
static inline void *read_arguments(napi_env env, napi_callback_info info, size_t count, napi_value *values) {
  void *data;
  napi_get_cb_info(env, info, &count, values, NULL, &data);
  return data;
}
