/* The Node-API glue. src/addon.ts documents each function. */
#include "addon.h"

#include <stdlib.h>
#include <string.h>

#include "ffi.h"
#include "routines.h"
#include "sift.h"
#include "system.h"

enum { MAX_NAME = 128, USUAL_ARGUMENTS = 5 };

static napi_value integer(napi_env env, int32_t number) {
  napi_value value;
  napi_create_int32(env, number, &value);
  return value;
}

/* Returns false if it is not a typed array that we know. */
static bool read_typed_array(napi_env env, napi_value value, Buffer *buffer) {
  static const int sizes[] = {
      [napi_int8_array] = 1,    [napi_uint8_array] = 1,     [napi_int16_array] = 2,   [napi_uint16_array] = 2,
      [napi_int32_array] = 4,   [napi_uint32_array] = 4,    [napi_float32_array] = 4, [napi_float64_array] = 8,
      [napi_bigint64_array] = 8, [napi_biguint64_array] = 8,
  };
  /* Node leaves the type as it is for one that is newer than its API. */
  napi_typedarray_type type = napi_uint8_clamped_array;
  size_t length;
  const napi_status status = napi_get_typedarray_info(env, value, &type, &length, (void **)&buffer->data, NULL, NULL);
  if (status != napi_ok || type > napi_biguint64_array) return false;
  buffer->size = length * sizes[type];
  return true;
}

/* An ArrayBuffer takes a fifth of the time to open that a typed array does. */
static bool read_buffer(napi_env env, napi_value value, Buffer *buffer) {
  return napi_get_arraybuffer_info(env, value, (void **)&buffer->data, &buffer->size) == napi_ok ||
         napi_get_dataview_info(env, value, &buffer->size, (void **)&buffer->data, NULL, NULL) == napi_ok ||
         read_typed_array(env, value, buffer);
}

static bool read_name(napi_env env, napi_value value, char name[MAX_NAME]) {
  return napi_get_value_string_utf8(env, value, name, MAX_NAME, NULL) == napi_ok;
}

static napi_value list_isas(napi_env env, napi_callback_info info) {
  (void)info;
  Isa isas[MAX_ISAS];
  napi_value list, name;
  napi_create_array(env, &list);
  for (int i = 0, count = supported_isas(isas); i < count; i++) {
    napi_create_string_utf8(env, isas[i].name, NAPI_AUTO_LENGTH, &name);
    napi_set_element(env, list, i, name);
  }
  return list;
}

static napi_value configure(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 3, &call);
  char name[MAX_NAME];
  bool uses_extensions = true;
  napi_get_value_bool(env, call.values[2], &uses_extensions);
  int32_t threads;
  if (!read_name(env, call.values[0], name) || napi_get_value_int32(env, call.values[1], &threads) != napi_ok ||
      threads < 1 || threads > MAX_THREADS) {
    return refuse(env, "configure: expected an instruction set and from 1 to 256 threads");
  }
  Isa isas[MAX_ISAS];
  for (int i = 0, count = supported_isas(isas); i < count; i++) {
    if (strcmp(isas[i].name, name) != 0) continue;
    if (!uses_extensions) isas[i].has_dots = isas[i].has_bfloat16 = false;
    call.instance->engine.isa = isas[i];
    call.instance->engine.threads = threads;
    copy_with_masks(strcmp(name, "avx512") == 0);
    napi_value has_bfloat16;
    napi_get_boolean(env, isas[i].has_bfloat16, &has_bfloat16);
    return has_bfloat16;
  }
  return refuse(env, "configure: this processor cannot run that instruction set");
}

static napi_value find_kernel(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  char name[MAX_NAME];
  const KernelSet *set = call.instance->engine.isa.set;
  if (!read_name(env, call.values[0], name)) return refuse(env, "findKernel: expected a name");
  for (int i = 0; i < set->count; i++) {
    if (strcmp(set->kernels[i].name, name) == 0) return integer(env, i);
  }
  return refuse(env, "findKernel: the addon was built without that kernel");
}

bool read_job(napi_env env, napi_callback_info info, Call *call, Buffer buffers[MAX_OPERANDS], Job *job) {
  read_call(env, info, USUAL_ARGUMENTS, call);
  if (call->count > USUAL_ARGUMENTS) read_call(env, info, 1 + MAX_OPERANDS, call);
  Buffer numbers;
  bool valid = call->count <= 1 + MAX_OPERANDS && read_buffer(env, call->values[0], &numbers) &&
               (uintptr_t)numbers.data % sizeof(double) == 0;
  for (size_t i = 1; valid && i < call->count; i++) valid = read_buffer(env, call->values[i], &buffers[i - 1]);
  if (!valid) {
    refuse(env, "expected a job of doubles, then an ArrayBuffer or a view of one for each operand");
    return false;
  }
  const double *first = (const double *)numbers.data;
  const double *end = first + numbers.size / sizeof *first;
  *job = (Job){.next = first, .end = end, .buffers = buffers, .buffer_count = call->count - 1};
  return true;
}

void throw_job_error(napi_env env, const char *error) {
  napi_throw_range_error(env, error == OUT_OF_MEMORY ? "ENOMEM" : NULL, error);
}

/* No JavaScript runs between reading the buffers' addresses and the end of the job, so none can be detached. */
static napi_value run_job(napi_env env, napi_callback_info info, void (*run)(Job *, Engine *)) {
  Call call;
  Buffer buffers[MAX_OPERANDS];
  Job job;
  if (!read_job(env, info, &call, buffers, &job)) return NULL;
  run(&job, &call.instance->engine);
  if (job.error) throw_job_error(env, job.error);
  napi_value answer = NULL;
  if (!job.error && job.answer) napi_create_int64(env, job.answer, &answer);
  return answer;
}

static napi_value prepare(napi_env env, napi_callback_info info) { return run_job(env, info, prepare_program); }
static napi_value program(napi_env env, napi_callback_info info) { return run_job(env, info, run_program); }
static napi_value inspect(napi_env env, napi_callback_info info) { return run_job(env, info, inspect_program); }
static napi_value matmul(napi_env env, napi_callback_info info) { return run_job(env, info, run_matmul); }
static napi_value convolve(napi_env env, napi_callback_info info) { return run_job(env, info, run_convolve); }
static napi_value gather(napi_env env, napi_callback_info info) { return run_job(env, info, run_gather); }
static napi_value nonzero(napi_env env, napi_callback_info info) { return run_job(env, info, run_nonzero); }
static napi_value compress(napi_env env, napi_callback_info info) { return run_job(env, info, run_compress); }
static napi_value resample(napi_env env, napi_callback_info info) { return run_job(env, info, run_resample); }
static napi_value split(napi_env env, napi_callback_info info) { return run_job(env, info, run_split); }
static napi_value sort(napi_env env, napi_callback_info info) { return run_job(env, info, run_sort); }
static napi_value pcg64(napi_env env, napi_callback_info info) { return run_job(env, info, run_pcg64); }
static napi_value draws(napi_env env, napi_callback_info info) { return run_job(env, info, run_draws); }
static napi_value fft(napi_env env, napi_callback_info info) { return run_job(env, info, run_fft); }
static napi_value sparse_product(napi_env env, napi_callback_info info) { return run_job(env, info, run_sparse_product); }
static napi_value sparse_rows(napi_env env, napi_callback_info info) { return run_job(env, info, run_sparse_rows); }

static bool read_lone_buffer(napi_env env, napi_callback_info info, Buffer *buffer) {
  Call call;
  read_call(env, info, 1, &call);
  return napi_get_arraybuffer_info(env, call.values[0], (void **)&buffer->data, &buffer->size) == napi_ok;
}

static napi_value prepare_block(napi_env env, napi_callback_info info) {
  Buffer buffer;
  if (!read_lone_buffer(env, info, &buffer)) return refuse(env, "prepareBlock: expected an ArrayBuffer");
  char *data = buffer.data;
  const size_t size = buffer.size;
  if (size < 2 * HUGE_PAGE) return integer(env, -(uintptr_t)data % CACHE_LINE);
  /* One huge page of the size is slack. A last one that the block only partly fills would be mostly waste. */
  const int32_t offset = -(uintptr_t)data % HUGE_PAGE;
  char *block = data + offset;
  advise_huge_pages(block, (size / HUGE_PAGE - 1) * HUGE_PAGE);
  /* An allocator that reuses memory has touched all of it, to make it zeros. */
  give_back(data, offset);
  give_back(block + size - HUGE_PAGE, HUGE_PAGE - offset);
  return integer(env, offset);
}

static napi_value release_pages(napi_env env, napi_callback_info info) {
  Buffer buffer;
  if (!read_lone_buffer(env, info, &buffer)) return refuse(env, "releasePages: expected an ArrayBuffer");
  give_back(buffer.data, buffer.size);
  return NULL;
}

static napi_value watch(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 2, &call);
  Instance *instance = call.instance;
  uint32_t slot;
  if (napi_get_value_uint32(env, call.values[0], &slot) != napi_ok || slot >= 1 << 24) {
    return refuse(env, "watch: expected a slot below 2^24");
  }
  if (slot >= instance->watched_capacity) {
    const uint32_t capacity = 2 * slot + 64;
    napi_ref *grown = realloc(instance->watched, capacity * sizeof *grown);
    if (!grown) return refuse(env, "watch: out of memory");
    memset(grown + instance->watched_capacity, 0, (capacity - instance->watched_capacity) * sizeof *grown);
    instance->watched = grown;
    instance->watched_capacity = capacity;
  }
  if (instance->watched[slot]) napi_delete_reference(env, instance->watched[slot]);
  instance->watched[slot] = NULL;
  if (napi_create_reference(env, call.values[1], 0, &instance->watched[slot]) != napi_ok) {
    return refuse(env, "watch: expected an object");
  }
  return NULL;
}

static napi_value watched(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  uint32_t slot;
  napi_value target;
  if (napi_get_value_uint32(env, call.values[0], &slot) != napi_ok || slot >= call.instance->watched_capacity ||
      napi_get_reference_value(env, call.instance->watched[slot], &target) != napi_ok) {
    return refuse(env, "watched: nothing is watched in that slot");
  }
  return target;
}

static void free_instance(napi_env env, void *data, void *hint) {
  (void)hint;
  Instance *instance = data;
  /* Node empties the references of a thread that ends, but leaves freeing them to whoever made them. */
  for (uint32_t slot = 0; slot < instance->watched_capacity; slot++) {
    if (instance->watched[slot]) napi_delete_reference(env, instance->watched[slot]);
  }
  free_engine(&instance->engine);
  free(instance->watched);
  free(instance);
}

NAPI_MODULE_INIT() {
  Instance *instance = calloc(1, sizeof *instance);
  if (!instance) return refuse(env, "out of memory");
  Isa isas[MAX_ISAS];
  supported_isas(isas);
  instance->engine = (Engine){.isa = isas[0], .threads = 1};
  napi_set_instance_data(env, instance, free_instance, NULL);

  const napi_property_descriptor functions[] = {
      {"isas", .method = list_isas, .data = instance},
      {"configure", .method = configure, .data = instance},
      {"findKernel", .method = find_kernel, .data = instance},
      {"prepareProgram", .method = prepare, .data = instance},
      {"runProgram", .method = program, .data = instance},
      {"inspectProgram", .method = inspect, .data = instance},
      {"runMatmul", .method = matmul, .data = instance},
      {"runConvolve", .method = convolve, .data = instance},
      {"runGather", .method = gather, .data = instance},
      {"runNonzero", .method = nonzero, .data = instance},
      {"runCompress", .method = compress, .data = instance},
      {"runResample", .method = resample, .data = instance},
      {"runSplit", .method = split, .data = instance},
      {"runSort", .method = sort, .data = instance},
      {"runPcg64", .method = pcg64, .data = instance},
      {"runDraws", .method = draws, .data = instance},
      {"runFft", .method = fft, .data = instance},
      {"runSparseProduct", .method = sparse_product, .data = instance},
      {"runSparseRows", .method = sparse_rows, .data = instance},
      {"prepareBlock", .method = prepare_block, .data = instance},
      {"releasePages", .method = release_pages, .data = instance},
      {"watch", .method = watch, .data = instance},
      {"watched", .method = watched, .data = instance},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
  export_async(env, exports, instance);
  export_mapping(env, exports);
  export_procedures(env, exports, instance);
  export_ffi(env, exports);
  return exports;
}
