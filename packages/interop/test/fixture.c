// A producer and a consumer of DLPack's tensors. The structs have that standard's layout.
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct {
  void *data;
  struct { int32_t device_type, device_id; } device;
  int32_t ndim;
  struct { uint8_t code, bits; uint16_t lanes; } dtype;
  int64_t *shape, *strides;
  uint64_t byte_offset;
} DLTensor;

typedef struct Managed {
  struct { uint32_t major, minor; } version;
  void *manager_ctx;
  void (*deleter)(struct Managed *);
  uint64_t flags;
  DLTensor dl_tensor;
} Managed;

// The sum of each float32 item times one more than its row-major position, or -1 for any other tensor.
double weigh(const Managed *managed) {
  const DLTensor *t = &managed->dl_tensor;
  if (managed->version.major != 1 || t->device.device_type != 1) return -1;
  if (t->dtype.code != 2 || t->dtype.bits != 32 || t->dtype.lanes != 1) return -1;
  int64_t size = 1;
  for (int axis = 0; axis < t->ndim; axis++) size *= t->shape[axis];
  double sum = 0;
  for (int64_t i = 0; i < size; i++) {
    int64_t rest = i, offset = 0;
    for (int axis = t->ndim - 1; axis >= 0; rest /= t->shape[axis--]) offset += rest % t->shape[axis] * t->strides[axis];
    sum += (i + 1) * (double)((const float *)((const char *)t->data + t->byte_offset))[offset];
  }
  return sum;
}

void *finish(void *tensor) {
  ((Managed *)tensor)->deleter(tensor);
  return NULL;
}

void finish_on_thread(Managed *tensor) {
  pthread_t thread;
  pthread_create(&thread, NULL, finish, tensor);
  pthread_detach(thread);
}

void finish_and_wait(Managed *tensor) {
  pthread_t thread;
  pthread_create(&thread, NULL, finish, tensor);
  pthread_join(thread, NULL);
}

static Managed *kept;

static void finish_kept(void) {
  printf("C read %g\n", weigh(kept));
  finish(kept);
}

void finish_at_exit(Managed *tensor) {
  kept = tensor;
  atexit(finish_kept);
}

int32_t deletions;

typedef struct {
  Managed managed;
  int64_t shape[2];
} Produced;

static void delete_produced(Managed *self) {
  deletions++;
  free(self->dl_tensor.data);
  free(self);
}

// An int32 matrix that starts 1, 2, 3, 4, 5, 6. It has no strides, and its first item is not at `data`.
Managed *produce(int64_t rows, int64_t columns) {
  int32_t *items = calloc(rows * columns + 7, sizeof *items);
  for (int i = 1; i <= 6; i++) items[i] = i;
  Produced *made = malloc(sizeof *made);
  DLTensor tensor = {items, {1, 0}, 2, {0, 32, 1}, made->shape, NULL, sizeof *items};
  *made = (Produced){{{1, 1}, NULL, delete_produced, 0, tensor}, {rows, columns}};
  return &made->managed;
}

static void delete_protected(Managed *self) {
  deletions++;
  munmap(self->dl_tensor.data, 4096);
  free(self);
}

// The same 2 by 3 matrix, flagged as read-only, on a page that is.
Managed *produce_protected(void) {
  Managed *made = produce(2, 3);
  int32_t *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 1; i <= 6; i++) page[i] = i;
  mprotect(page, 4096, PROT_READ);
  free(made->dl_tensor.data);
  made->dl_tensor.data = page;
  made->flags = 1;
  made->deleter = delete_protected;
  return made;
}

typedef struct Unversioned {
  DLTensor dl_tensor;
  void *manager_ctx;
  void (*deleter)(struct Unversioned *);
} Unversioned;

static void delete_unversioned(Unversioned *self) {
  finish(self->manager_ctx);
  free(self);
}

// As `produce`. Like PyTorch, it gives NULL for no items.
Unversioned *produce_unversioned(int64_t rows, int64_t columns) {
  Managed *inner = produce(rows, columns);
  Unversioned *made = malloc(sizeof *made);
  *made = (Unversioned){inner->dl_tensor, inner, delete_unversioned};
  if (rows * columns == 0) made->dl_tensor.data = NULL;
  return made;
}
