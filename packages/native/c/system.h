/* What differs from one operating system to the next. Threads are POSIX's everywhere: on Windows, MinGW supplies them. */
#pragma once
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
/* For calls of the loops that loop.c writes. */
#define SYSTEM_V_CALL __attribute__((sysv_abi))
#define MARK_PLACE setjmp
#define RETURN_TO longjmp
#else
#define SYSTEM_V_CALL
/* These leave the signal mask alone, which on macOS spares a system call. */
#define MARK_PLACE _setjmp
#define RETURN_TO _longjmp
/* Windows would refuse to replace or remove a file while it is mapped, so there files are read. */
#define HAS_MAPPINGS
/* They know the calling conventions of System V on x64, and of arm64. */
#define HAS_TRAMPOLINES
#endif

/* Memory aligned to a cache line. The size is a multiple of one. */
void *allocate_aligned(size_t size);
void free_aligned(void *block);
/* Asks for huge pages behind a large block. Only advice: if it is refused, the block works as it is. */
void advise_huge_pages(void *block, size_t size);
/* Returns the whole pages in a range to the system. Their contents are lost. */
void give_back(char *data, size_t size);

/* Copies machine code into pages that can be run but not written. Gives NULL if the system refuses. */
void *seal_code(const void *code, size_t size);
void free_sealed_code(void *pages, size_t size);

/* Node unloads an addon when the worker that loaded it ends. This keeps it loaded for as long as the process runs. */
bool pin_library(void);
/* A function that the running program exports, or NULL. */
void *find_in_program(const char *name);

/* Starts a thread that leaves signals to Node. Returns false if the system refuses. */
bool start_thread(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);
/* Leaves the core for some tens of microseconds. */
void nap(void);
