/*
 * Two things that Node-API lacks, taken from V8's public interface by their linker names:
 * - `ArrayBuffer::GetBackingStore`, a reference to a buffer's bytes as opposed to its ArrayBuffer. A transfer moves the
 *   bytes to another one, and the end of a thread destroys them all. It gives a `std::shared_ptr`, and so is used only
 *   where a probe finds libstdc++'s, as in Node's builds for Linux.
 * - `Isolate::LowMemoryNotification`, which collects all garbage.
 */
#include "ffi.h"

#include <stdatomic.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* `std::_Sp_counted_base`, whose layout is part of libstdc++'s stable ABI. */
struct Store {
  const struct {
    void *destructors[2];
    void (*dispose)(struct Store *), (*destroy)(struct Store *);
  } *methods;
  atomic_int uses, weak_uses;
};

/* The padding makes C return it through memory, as C++ does a class with a destructor. */
typedef struct {
  void *object;
  Store *store;
  void *padding;
} SharedPointer;

/* NULL until the probe has passed. */
static SharedPointer (*_Atomic get_backing_store)(napi_value buffer);
/* Methods of `BackingStore`, which are set before it. */
static bool (*_Atomic is_resizable)(void *object), (*_Atomic is_shared_memory)(void *object);

void release_store(Store *store) {
  if (!store || --store->uses > 0) return;
  store->methods->dispose(store);
  if (--store->weak_uses == 0) store->methods->destroy(store);
}

/* A new reference, or NULL unless the value is a typed array with bytes. */
static Store *acquire(napi_env env, napi_value typed_array) {
  size_t length;
  napi_value buffer;
  if (!get_backing_store || napi_get_typedarray_info(env, typed_array, NULL, &length, NULL, &buffer, NULL) != napi_ok)
    return NULL;
  return length > 0 ? get_backing_store(buffer).store : NULL;
}

Store *hold_fixed_store(napi_env env, napi_value bytes) {
  napi_value buffer = bytes;
  if (napi_get_dataview_info(env, bytes, NULL, NULL, &buffer, NULL) != napi_ok) {
    napi_get_typedarray_info(env, bytes, NULL, NULL, NULL, &buffer, NULL);
  }
  const SharedPointer held = get_backing_store(buffer);
  /* Shared memory can only grow. */
  if (held.store && (!is_resizable(held.object) || is_shared_memory(held.object))) return held.store;
  release_store(held.store);
  return NULL;
}

bool can_hold_stores(napi_env env) {
  if (get_backing_store) return true;
#ifdef __linux__
  SharedPointer (*get)(napi_value) = find_in_program("_ZN2v811ArrayBuffer15GetBackingStoreEv");
  is_resizable = find_in_program("_ZNK2v812BackingStore27IsResizableByUserJavaScriptEv");
  is_shared_memory = find_in_program("_ZNK2v812BackingStore8IsSharedEv");
  napi_value buffer;
  void *bytes;
  if (!get || !is_resizable || !is_shared_memory || napi_create_arraybuffer(env, 1, &bytes, &buffer) != napi_ok) return false;
  /* libc++ counts from 0, in wider fields, and so fails this. */
  Store *store = get(buffer).store;
  if (!store || store->uses != 2 || store->weak_uses != 1) return false;
  release_store(store);
  get_backing_store = get;
#else
  (void)env;
#endif
  return get_backing_store != NULL;
}

static napi_value probe(napi_env env, napi_callback_info info) {
  (void)info;
  can_hold_stores(env);
  return NULL;
}

static napi_value collect_garbage(napi_env env, napi_callback_info info) {
  (void)env, (void)info;
  void *(*current_isolate)(void) = find_in_program("_ZN2v87Isolate10GetCurrentEv");
  void (*notify)(void *isolate) = find_in_program("_ZN2v87Isolate21LowMemoryNotificationEv");
  if (current_isolate && notify) notify(current_isolate());
  return NULL;
}

static napi_value trim_heap(napi_env env, napi_callback_info info) {
  (void)env, (void)info;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  return NULL;
}

static void finalize_holder(napi_env env, void *store, void *hint) {
  (void)env, (void)hint;
  release_store(store);
}

static napi_value hold(napi_env env, napi_callback_info info) {
  napi_value typed_array, holder;
  read_arguments(env, info, 1, &typed_array);
  Store *store = acquire(env, typed_array);
  if (!store) return NULL;
  if (napi_create_object(env, &holder) == napi_ok && napi_wrap(env, holder, store, finalize_holder, NULL, NULL) == napi_ok)
    return holder;
  release_store(store);
  return NULL;
}

static napi_value is_shared(napi_env env, napi_callback_info info) {
  napi_value holder, result;
  Store *store;
  read_arguments(env, info, 1, &holder);
  napi_get_boolean(env, napi_unwrap(env, holder, (void **)&store) == napi_ok && store->uses > 1, &result);
  return result;
}

static napi_value release_holder(napi_env env, napi_callback_info info) {
  napi_value holder;
  Store *store;
  read_arguments(env, info, 1, &holder);
  if (napi_remove_wrap(env, holder, (void **)&store) == napi_ok) release_store(store);
  return NULL;
}

static napi_value detach(napi_env env, napi_callback_info info) {
  napi_value buffer;
  read_arguments(env, info, 1, &buffer);
  napi_detach_arraybuffer(env, buffer);
  return NULL;
}

/* What precedes a lent block. */
typedef struct {
  _Alignas(16) Store *store;
} Loan;

static napi_value lend(napi_env env, napi_callback_info info) {
  napi_value arguments[2];
  uint32_t bytes;
  read_arguments(env, info, 2, arguments);
  Loan *loan = napi_get_value_uint32(env, arguments[0], &bytes) == napi_ok ? calloc(1, sizeof *loan + bytes) : NULL;
  if (!loan) return NULL;
  loan->store = acquire(env, arguments[1]);
  return from_address(env, loan + 1);
}

void free_loan(void *block) {
  if (!block) return;
  Loan *loan = (Loan *)block - 1;
  release_store(loan->store);
  free(loan);
}

static napi_value free_lent(napi_env env, napi_callback_info info) {
  napi_value address;
  read_arguments(env, info, 1, &address);
  free_loan(to_address(env, address));
  return NULL;
}

void export_v8(napi_env env, napi_value exports) {
  const napi_property_descriptor functions[] = {
      {"collectGarbage", .method = collect_garbage},
      {"trimHeap", .method = trim_heap},
      {"enableHolds", .method = probe},
      {"hold", .method = hold},
      {"isShared", .method = is_shared},
      {"release", .method = release_holder},
      {"detach", .method = detach},
      {"lend", .method = lend},
      {"freeLoan", .method = free_lent},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
}
