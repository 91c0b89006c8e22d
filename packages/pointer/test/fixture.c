// A small library that uses pointers in the ways that real ones do.
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int32_t counter = 41;
int32_t count_up(void) { return ++counter; }

#define ECHO(name, type)                                                                                        \
  type echo_##name(type value) { return value; }                                                                \
  type relay_##name(type (*callback)(type), type value) { return callback(value); }
ECHO(bool, bool)
ECHO(int8, int8_t)
ECHO(uint8, uint8_t)
ECHO(int16, int16_t)
ECHO(uint16, uint16_t)
ECHO(int32, int32_t)
ECHO(uint32, uint32_t)
ECHO(int64, int64_t)
ECHO(uint64, uint64_t)
ECHO(float32, float)
ECHO(float64, double)
ECHO(pointer, void *)

double weigh_nine(int a, double b, int c, double d, int e, int f, int g, int h, int i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

// Stores the callback's answers for 0, 1 and 2.
void ask_thrice(int (*callback)(int), int *answers) {
  for (int i = 0; i < 3; i++) answers[i] = callback(i);
}

void fill_slowly(uint8_t *bytes, size_t count) {
  usleep(50000);
  memset(bytes, 7, count);
}

void fill_first_slowly(uint8_t **list, size_t count) { fill_slowly(list[0], count); }

void ask_then_fill(int (*callback)(int), uint8_t *bytes, size_t count) {
  callback(0);
  memset(bytes, 7, count);
}

int use_stack(size_t bytes) {
  volatile char room[bytes];
  for (size_t i = bytes; i > 0; i -= 1024) room[i - 1] = 1;
  return room[bytes - 1];
}

// Structs.

typedef struct {
  float x, y;
} Point;

#define MIXED                                                                                                   \
  {                                                                                                             \
    bool flag;                                                                                                  \
    double weight;                                                                                              \
    int16_t counts[3];                                                                                          \
    Point corners[2];                                                                                           \
    const char *name;                                                                                           \
    float *values;                                                                                              \
    int8_t last;                                                                                                \
  }
typedef struct MIXED Mixed;
typedef struct __attribute__((packed)) MIXED Packed;

#define LAYOUT(type)                                                                                            \
  size_t layout_of_##type[] = {offsetof(type, flag), offsetof(type, weight), offsetof(type, counts),            \
                               offsetof(type, corners), offsetof(type, name), offsetof(type, values),           \
                               offsetof(type, last), sizeof(type)};
LAYOUT(Mixed)
LAYOUT(Packed)

double sum_of_mixed(Mixed m) {
  return m.flag + m.weight + m.counts[2] + m.corners[1].y + strlen(m.name) + m.values[1] + m.last;
}

void touch_second(Mixed *list) { list[1].corners[1].x = 5; }

Point relay_point(Point (*callback)(Point), Point point) { return callback(point); }

// A list of callbacks, as MXNet keeps it for a custom function. It is not copied.

typedef struct {
  int num_callbacks;
  int (**callbacks)(void);
  void **contexts;
} MXCallbackList;

enum { BACKWARD, DELETE };

static MXCallbackList *recorded;
static int references;
static _Atomic int deleter_result = -1;

static int run(int slot) { return ((int (*)(void *))recorded->callbacks[slot])(recorded->contexts[slot]); }

int record(MXCallbackList *list) {
  recorded = list;
  references = 1;
  return list->num_callbacks;
}

void retain(void) { references++; }
int backward(void) { return run(BACKWARD); }
int last_deleter_result(void) { return deleter_result; }

void release(void) {
  if (--references == 0) deleter_result = run(DELETE);
}

static void *release_and_end(void *unused) {
  release();
  return unused;
}

// It returns at once.
void release_on_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, release_and_end, NULL);
  pthread_detach(thread);
}

static void *wait_for_work(void *unused) {
  for (;;) usleep(100);
  return unused;
}

// Leaves a thread running in this library's code, as a thread pool does.
void start_pool(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_work, NULL);
  pthread_detach(thread);
}

// Callbacks that C keeps, and calls at awkward times.

static int (*kept)(int);
_Atomic int last_answer = -1, answers_so_far, has_begun;

void keep(int (*callback)(int)) { kept = callback; }

int ask_kept(int question) {
  const int answer = last_answer = kept(question);
  answers_so_far++;
  return answer;
}

static void report_answer(void) { printf("C got %d\n", ask_kept(1)); }
void ask_at_exit(void) { atexit(report_answer); }

int ask_later(int (*callback)(int), int microseconds) {
  has_begun = 1;
  usleep(microseconds);
  printf("C got %d\n", callback(1));
  return 0;
}

static void *ask_for_ever(void *unused) {
  for (;; usleep(100)) ask_kept(1);
  return unused;
}

void start_asking(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, ask_for_ever, NULL);
  pthread_detach(thread);
}

int fail_then_ask(int (*callback)(int)) {
  errno = EDOM;
  return callback(0);
}

// Structs of each class that the calling conventions have. Each is passed early, and once the registers have run out.

#define BY_VALUE(name, members)                                                                                 \
  typedef struct members name;                                                                                  \
  void early_##name(name (*callback)(int8_t, name, float), name *value) { *value = callback(-1, *value, 2); }   \
  void late_##name(name (*callback)(SEVEN(int64_t), SEVEN(double), name, int8_t, float, name, int16_t),         \
                   name *value) {                                                                               \
    *value = callback(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, *value, -1, 2, *value, -3);                \
  }
#define SEVEN(type) type, type, type, type, type, type, type
#define MEMBERS(first, second, third) { first a; second b; third c; }
BY_VALUE(bytes, MEMBERS(int8_t, int8_t, int8_t))
BY_VALUE(integers, MEMBERS(int32_t, int32_t, int64_t))
BY_VALUE(floats, MEMBERS(float, float, float))
BY_VALUE(doubles, MEMBERS(double, double, double))
BY_VALUE(floats_first, MEMBERS(float, float, int32_t))
BY_VALUE(floats_last, MEMBERS(int32_t, float, double))
BY_VALUE(large, MEMBERS(int64_t, double, int64_t))
