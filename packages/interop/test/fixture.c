// A producer and a consumer of DLPack 1's versioned tensors. The structs have that standard's layout.
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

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
