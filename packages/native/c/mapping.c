/*
 * Private mappings of files, and ArrayBuffers over parts of them. src/addon.ts documents each function.
 *
 * Truncating a file takes its pages out of every mapping, even those that were copied on a write. Touching one then
 * raises SIGBUS, or shows what has been written there since. So a handler puts zeros in the mapping's place, and a
 * canary tells JavaScript: a second, private copy of the file's last page, with a mark in it that is lost with the page.
 */
#define _GNU_SOURCE
#include "addon.h"
#include "system.h"

#ifdef HAS_MAPPINGS
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each takes two of the 65,530 areas that Linux allows a process, and V8 aborts if it cannot have one. */
enum { MAX_MAPPINGS = 8192 };

/* Only its owner's thread changes one, but the handler reads them all, on any thread. */
typedef struct {
  /* NULL in a free slot. */
  _Atomic(napi_env) owner;
  /* The file's pages, and then the canary. */
  _Atomic(char *) base;
  atomic_size_t size;
  atomic_bool has_faulted;
  /* How many ArrayBuffers over it have yet to be finalized. */
  size_t buffers;
} Mapping;

static Mapping mappings[MAX_MAPPINGS];
static atomic_int slots_used;
static struct sigaction previous_action;
static bool has_handler;

/* The owner of a mapping whose thread has ended. */
#define ORPHANED ((napi_env)mappings)

static Mapping *mapping_at(const void *address) {
  for (int i = 0, count = slots_used; i < count; i++) {
    const char *base = mappings[i].base;
    /* The second look at `base` shows that the size is not that of a successor in the slot. */
    if (base && (uintptr_t)address - (uintptr_t)base < mappings[i].size && mappings[i].base == base) return &mappings[i];
  }
  return NULL;
}

/* Lets go of the file and of all pages, but keeps the addresses valid, as zeros. */
static bool blank(Mapping *mapping) {
  const int flags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  return mmap(mapping->base, mapping->size, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED;
}

static void unmap(Mapping *mapping) {
  char *base = atomic_exchange(&mapping->base, NULL);
  if (base) munmap(base, mapping->size);
  mapping->owner = NULL;
}

static void on_bus_error(int signal, siginfo_t *info, void *context) {
  const int saved_errno = errno;
  /* One that was sent by `kill` has no address. */
  Mapping *mapping = info->si_code > 0 ? mapping_at(info->si_addr) : NULL;
  if (mapping) mapping->has_faulted = true;
  const bool is_handled = mapping && blank(mapping);
  errno = saved_errno;
  if (is_handled) return;
  if (previous_action.sa_handler == SIG_DFL || previous_action.sa_handler == SIG_IGN) {
    sigaction(signal, &previous_action, NULL);
    raise(signal);
  } else if (previous_action.sa_flags & SA_SIGINFO) {
    previous_action.sa_sigaction(signal, info, context);
  } else {
    previous_action.sa_handler(signal);
  }
}

static void install_handler(void) {
  struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigemptyset(&action.sa_mask);
  has_handler = pin_library() && sigaction(SIGBUS, &action, &previous_action) == 0;
}

/*
 * As a thread ends, Node finalizes its buffers even while a background job holds their bytes. So a finalizer only
 * blanks a mapping, and this unmaps it later: at the next call from JavaScript, or once that job has stopped.
 */
static void unmap_unused(napi_env env) {
  for (int i = 0, count = slots_used; i < count; i++) {
    if (mappings[i].owner == env && mappings[i].buffers == 0) unmap(&mappings[i]);
  }
}

static void end_thread(void *env) {
  unmap_unused(env);
  for (int i = 0, count = slots_used; i < count; i++) {
    if (mappings[i].owner != env) continue;
    blank(&mappings[i]);
    mappings[i].owner = ORPHANED;
  }
}

static void finalize_buffer(napi_env env, void *data, void *hint) {
  (void)env, (void)data;
  Mapping *mapping = hint;
  if (--mapping->buffers > 0) return;
  if (mapping->owner == ORPHANED) unmap(mapping);
  else blank(mapping);
}

/* NULL where the runtime allows no external buffers, as Electron, or none so long, as Node 20 past 4 GiB. */
static napi_value buffer_over(napi_env env, Mapping *mapping, char *data, size_t size) {
  napi_value buffer, error;
  mapping->buffers++;
  const napi_status status = napi_create_external_arraybuffer(env, data, size, finalize_buffer, mapping, &buffer);
  if (status == napi_ok) return buffer;
  /* After any other failure, Node calls the finalizer. */
  if (status == napi_no_external_buffers_allowed) mapping->buffers--;
  napi_get_and_clear_last_exception(env, &error);
  return NULL;
}

static Mapping *claim_slot(napi_env env) {
  for (int i = 0; i < MAX_MAPPINGS; i++) {
    napi_env none = NULL;
    if (mappings[i].owner || !atomic_compare_exchange_strong(&mappings[i].owner, &none, env)) continue;
    for (int used = slots_used; used <= i && !atomic_compare_exchange_weak(&slots_used, &used, i + 1);) {
    }
    mappings[i].has_faulted = false;
    return &mappings[i];
  }
  return NULL;
}

static char *canary_of(Mapping *mapping) { return mapping->base + mapping->size - sysconf(_SC_PAGESIZE); }

static bool map_pages(Mapping *mapping, int descriptor, size_t length, double mark) {
  const size_t page = sysconf(_SC_PAGESIZE), pages = round_up(length, page);
  /* Without MAP_NORESERVE, a file larger than the memory would be refused, since all of it could be written to. */
  const int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_NORESERVE;
  char *base = mmap(NULL, pages + page, access, flags, descriptor, 0);
  if (base == MAP_FAILED) return false;
  mapping->size = pages + page;
  mapping->base = base;
  if (mmap(base + pages, page, access, flags | MAP_FIXED, descriptor, pages - page) == MAP_FAILED) return false;
  *(volatile double *)(base + pages) = mark;
  /* A cut within the last page would spare the canary. It spares this copy of the items there too. */
  volatile char *last = base + length - 1;
  *last = *last;
  return !mapping->has_faulted;
}

static napi_value map_file(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 3, &call);
  int32_t descriptor;
  int64_t length;
  double mark;
  if (napi_get_value_int32(env, call.values[0], &descriptor) != napi_ok ||
      napi_get_value_int64(env, call.values[1], &length) != napi_ok || length <= 0 ||
      napi_get_value_double(env, call.values[2], &mark) != napi_ok) {
    return refuse(env, "mapFile: expected a descriptor, a positive length and a mark");
  }
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handler);
  unmap_unused(env);
  struct stat file;
  if (!has_handler || fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size != length) return NULL;
  Mapping *mapping = claim_slot(env);
  if (!mapping) return NULL;
  if (map_pages(mapping, descriptor, length, mark)) return buffer_over(env, mapping, canary_of(mapping), sizeof mark);
  unmap(mapping);
  return NULL;
}

/* This thread's mapping that an ArrayBuffer lies in, if it does. */
static Mapping *mapping_of(napi_env env, napi_value buffer) {
  void *data;
  Mapping *mapping = napi_get_arraybuffer_info(env, buffer, &data, NULL) == napi_ok ? mapping_at(data) : NULL;
  return mapping && mapping->owner == env ? mapping : NULL;
}

/* Reads a canary, a start and a length, or else throws and returns NULL. */
static Mapping *read_range(napi_env env, napi_callback_info info, Buffer *range) {
  Call call;
  read_call(env, info, 3, &call);
  int64_t start, length;
  Mapping *mapping = mapping_of(env, call.values[0]);
  if (!mapping || napi_get_value_int64(env, call.values[1], &start) != napi_ok ||
      napi_get_value_int64(env, call.values[2], &length) != napi_ok || start < 0 || length <= 0 ||
      length > canary_of(mapping) - mapping->base - start) {
    refuse(env, "expected a mapping's canary, and a start and a positive length within its file");
    return NULL;
  }
  *range = (Buffer){.data = mapping->base + start, .size = length};
  return mapping;
}

static napi_value map_range(napi_env env, napi_callback_info info) {
  Buffer range;
  Mapping *mapping = read_range(env, info, &range);
  return mapping ? buffer_over(env, mapping, range.data, range.size) : NULL;
}

static napi_value discard_range(napi_env env, napi_callback_info info) {
  Buffer range;
  if (read_range(env, info, &range)) give_back(range.data, range.size);
  return NULL;
}

/* The finalizers would do this too, but have to wait for a collection and for the event loop. */
static napi_value unmap_file(napi_env env, napi_callback_info info) {
  Call call;
  read_call(env, info, 1, &call);
  Mapping *mapping = mapping_of(env, call.values[0]);
  if (!mapping) return refuse(env, "unmapFile: expected a buffer from mapFile or mapRange");
  blank(mapping);
  napi_detach_arraybuffer(env, call.values[0]);
  return NULL;
}

void export_mapping(napi_env env, napi_value exports) {
  /* Hooks run in reverse order, so this one runs after those of the buffers and of the background thread. */
  napi_add_env_cleanup_hook(env, end_thread, env);
  const napi_property_descriptor functions[] = {
      {"mapFile", .method = map_file},
      {"mapRange", .method = map_range},
      {"discardRange", .method = discard_range},
      {"unmapFile", .method = unmap_file},
  };
  napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
}
#else
static napi_value decline(napi_env env, napi_callback_info info) {
  (void)env, (void)info;
  return NULL;
}

void export_mapping(napi_env env, napi_value exports) {
  napi_define_properties(env, exports, 1, &(napi_property_descriptor){"mapFile", .method = decline});
}
#endif
