/* system.h, for Windows and then for Linux and macOS. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>

#include "ndkit.h"
#include "system.h"

/* musl gives a thread only 128 KiB unless it asks, and macOS 512. */
enum { LEAST_STACK = 2 << 20 };

static const char INSIDE_LIBRARY;

static bool create_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  pthread_attr_t attributes;
  size_t stack = 0;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_getstacksize(&attributes, &stack);
  if (stack < LEAST_STACK) pthread_attr_setstacksize(&attributes, LEAST_STACK);
  const bool has_started = pthread_create(thread, &attributes, run, argument) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

static Buffer whole_pages(char *data, size_t size, uintptr_t page) {
  const uintptr_t first = round_up((uintptr_t)data, page), end = ((uintptr_t)data + size) / page * page;
  return (Buffer){(char *)first, end > first ? end - first : 0};
}

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <windows.h>

enum { PAGE = 4096 };

void *allocate_aligned(size_t size) { return _aligned_malloc(size, CACHE_LINE); }
void free_aligned(void *block) { _aligned_free(block); }

/* They take a privilege here, and cannot be had for memory that is already allocated. */
void advise_huge_pages(void *block, size_t size) { (void)block, (void)size; }

void give_back(char *data, size_t size) {
  const Buffer pages = whole_pages(data, size, PAGE);
  /* Unlocking pages that are not locked takes them out of the working set. */
  if (pages.size > 0 && VirtualAlloc(pages.data, pages.size, MEM_RESET, PAGE_READWRITE)) VirtualUnlock(pages.data, pages.size);
}

void *seal_code(const void *code, size_t size) {
  void *pages = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (!pages) return NULL;
  memcpy(pages, code, size);
  DWORD previous;
  if (VirtualProtect(pages, size, PAGE_EXECUTE_READ, &previous) && FlushInstructionCache(GetCurrentProcess(), pages, size)) {
    return pages;
  }
  free_sealed_code(pages, size);
  return NULL;
}

void free_sealed_code(void *pages, size_t size) {
  (void)size;
  if (pages) VirtualFree(pages, 0, MEM_RELEASE);
}

bool pin_library(void) {
  HMODULE library;
  return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &INSIDE_LIBRARY, &library);
}

void *find_in_program(const char *name) { return (void *)GetProcAddress(GetModuleHandleA(NULL), name); }

bool start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *argument) {
  (void)name;
  return create_thread(thread, run, argument);
}

/* The shortest sleep would last until the timer's next tick, which can be 15 ms away. */
void nap(void) { SwitchToThread(); }
#else
#include <dlfcn.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { NAP_NANOSECONDS = 20000 };

void *allocate_aligned(size_t size) { return aligned_alloc(CACHE_LINE, size); }
void free_aligned(void *block) { free(block); }

void advise_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
  const uintptr_t first_page = round_up((uintptr_t)block, sysconf(_SC_PAGESIZE));
  if (size >= HUGE_PAGE) madvise((void *)first_page, (uintptr_t)block + size - first_page, MADV_HUGEPAGE);
#else
  (void)block, (void)size;
#endif
}

void give_back(char *data, size_t size) {
  const Buffer pages = whole_pages(data, size, sysconf(_SC_PAGESIZE));
#ifdef __APPLE__
  /* There, the other advice keeps the contents. */
  if (pages.size > 0) madvise(pages.data, pages.size, MADV_FREE);
#else
  if (pages.size > 0) madvise(pages.data, pages.size, MADV_DONTNEED);
#endif
}

void *seal_code(const void *code, size_t size) {
  void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  memcpy(pages, code, size);
  if (mprotect(pages, size, PROT_READ | PROT_EXEC) == 0) return pages;
  free_sealed_code(pages, size);
  return NULL;
}

void free_sealed_code(void *pages, size_t size) {
  if (pages) munmap(pages, size);
}

bool pin_library(void) {
  Dl_info library;
  return dladdr(&INSIDE_LIBRARY, &library) && dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void *find_in_program(const char *name) { return dlsym(RTLD_DEFAULT, name); }

bool start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *argument) {
  /* A new thread inherits the mask. */
  sigset_t all, previous;
  sigfillset(&all);
  /* A fault whose signal is blocked kills the process. mapping.c handles this one. */
  sigdelset(&all, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const bool has_started = create_thread(thread, run, argument);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
#ifdef __linux__
  if (has_started) pthread_setname_np(*thread, name);
#else
  (void)name;
#endif
  return has_started;
}

void nap(void) { nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL); }
#endif
