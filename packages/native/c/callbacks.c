/*
 * Takes a trampoline's call to the JavaScript thread that owns it. Whenever that thread cannot answer, because it or
 * the process is ending or has ended, the caller gets zeros, and never waits.
 */
#include "ffi.h"

#ifdef HAS_TRAMPOLINES
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A call from another thread. */
typedef struct Message {
  struct Message *next;
  Frame frame;
  /* What its caller waits on. A deleter's caller does not wait, and leaves the message on the heap. */
  pthread_cond_t *finished;
  bool is_finished;
} Message;

/* One JavaScript thread. It is never freed, since its trampolines outlive that thread. */
typedef struct Mailbox {
  struct Mailbox *older;
  pthread_t thread;
  /* The call that JavaScript is reading or answering. */
  Frame frame;
  /* A callback of koffi's. Only koffi can enter JavaScript from the separate stack on which it runs C. */
  void (*enter)(void);
  /* That of a second instance of koffi, if there is one, for calls from outside the first one's stack. */
  void (*enter_elsewhere)(void);
  uintptr_t stack_low, stack_high;
  napi_threadsafe_function doorbell;
  Message *first, *last, *running;
  /* Its event loop will not turn again. */
  bool is_closed;
  atomic_bool has_ended;
} Mailbox;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Mailbox *mailboxes;
static atomic_bool process_is_ending;

// These are called with the lock held.

static void enqueue(Mailbox *box, Message *message) {
  message->next = NULL;
  *(box->first ? &box->last->next : &box->first) = message;
  box->last = message;
}

static void finish(Message *message) {
  message->is_finished = true;
  if (message->finished) pthread_cond_signal(message->finished);
  else free(message);
}

/* Wakes every caller that waits. Deletions stay in the queue, for the end of the thread. */
static void close_mailbox(Mailbox *box) {
  box->is_closed = true;
  if (box->running) finish(box->running);
  Message *message = box->first;
  box->first = box->running = NULL;
  for (Message *next; message; message = next) {
    next = message->next;
    if (message->finished) finish(message);
    else enqueue(box, message);
  }
}

// The callers' side.

static void take_answer(Mailbox *box, Frame *frame) {
  if (box->frame.is_answered && frame) frame->result = box->frame.result;
  /* An outer call that fails must not find this answer. */
  box->frame.is_answered = false;
}

/* Returns false unless this is the mailbox's own thread. */
static bool call_directly(Mailbox *box, Frame *frame) {
  if (box->has_ended || !pthread_equal(box->thread, pthread_self())) return false;
  if (box->enter && !process_is_ending) {
    box->frame = *frame;
    const bool is_elsewhere = (uintptr_t)frame < box->stack_low || (uintptr_t)frame > box->stack_high;
    (box->enter_elsewhere && is_elsewhere ? box->enter_elsewhere : box->enter)();
    take_answer(box, frame);
  }
  return true;
}

static void handle_callback(const Range *range, Frame *frame) {
  Mailbox *box = range->context;
  if (call_directly(box, frame)) return;
  pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
  Message message = {.frame = *frame, .finished = &finished};
  pthread_mutex_lock(&lock);
  if (!box->is_closed && napi_call_threadsafe_function(box->doorbell, NULL, napi_tsfn_nonblocking) == napi_ok) {
    enqueue(box, &message);
    while (!message.is_finished) pthread_cond_wait(&finished, &lock);
  }
  pthread_mutex_unlock(&lock);
  pthread_cond_destroy(&finished);
  frame->result = message.frame.result;
}

static void handle_deleter(const Range *range, Frame *frame) {
  Mailbox *box = range->context;
  if (call_directly(box, frame) || process_is_ending) return;
  pthread_mutex_lock(&lock);
  Message *message = box->has_ended ? NULL : calloc(1, sizeof *message);
  if (message) {
    message->frame = *frame;
    enqueue(box, message);
    if (!box->is_closed) napi_call_threadsafe_function(box->doorbell, NULL, napi_tsfn_nonblocking);
  } else if (box->has_ended) {
    free_loan((void *)frame->integers[0]);
  }
  pthread_mutex_unlock(&lock);
}

// The JavaScript thread's side.

static void deliver(napi_env env, napi_value answer, void *context, void *unused) {
  (void)unused;
  Mailbox *box = context;
  /* A worker that is being terminated still comes here while it waits for its asynchronous calls. Like every function
     that might run JavaScript, a coercion then fails. */
  napi_value receiver;
  const bool can_answer = env && napi_coerce_to_bool(env, answer, &receiver) == napi_ok;
  pthread_mutex_lock(&lock);
  if (!can_answer) close_mailbox(box);
  Message *message = box->is_closed ? NULL : box->first;
  if (message) {
    box->first = message->next;
    box->running = message;
    box->frame = message->frame;
  }
  pthread_mutex_unlock(&lock);
  if (!message) return;

  napi_get_undefined(env, &receiver);
  napi_call_function(env, receiver, answer, 0, NULL, NULL);

  pthread_mutex_lock(&lock);
  take_answer(box, box->running ? &box->running->frame : NULL);
  if (box->running) finish(box->running);
  box->running = NULL;
  pthread_mutex_unlock(&lock);
}

static void end_thread(void *mailbox) {
  Mailbox *box = mailbox;
  pthread_mutex_lock(&lock);
  close_mailbox(box);
  box->has_ended = true;
  for (Message *deletion; (deletion = box->first); finish(deletion)) {
    box->first = deletion->next;
    free_loan((void *)deletion->frame.integers[0]);
  }
  pthread_mutex_unlock(&lock);
}

static void end_process(void) {
  pthread_mutex_lock(&lock);
  process_is_ending = true;
  for (Mailbox *box = mailboxes; box; box = box->older) close_mailbox(box);
  pthread_mutex_unlock(&lock);
}

static napi_value reserved(napi_env env, Range range) {
  void *first = reserve_trampolines(range);
  return first ? from_address(env, first) : NULL;
}

static napi_value reserve_callbacks(napi_env env, napi_callback_info info) {
  napi_value bytes;
  Range range = {.handle = handle_callback, .context = read_arguments(env, info, 1, &bytes)};
  napi_get_value_uint32(env, bytes, &range.result_bytes);
  return reserved(env, range);
}

static napi_value reserve_deleter(napi_env env, napi_callback_info info) {
  return reserved(env, (Range){.handle = handle_deleter, .context = read_arguments(env, info, 0, NULL)});
}

static napi_value clearing_errno(napi_env env, napi_callback_info info) {
  napi_value address;
  read_arguments(env, info, 1, &address);
  void *target = to_address(env, address);
  return target ? reserved(env, (Range){.target = target}) : NULL;
}

static napi_value set_entrance(napi_env env, napi_callback_info info) {
  napi_value address;
  Mailbox *box = read_arguments(env, info, 1, &address);
  box->enter = to_address(env, address);
  return NULL;
}

static napi_value set_other_entrance(napi_env env, napi_callback_info info) {
  napi_value addresses[3];
  Mailbox *box = read_arguments(env, info, 3, addresses);
  box->enter_elsewhere = to_address(env, addresses[0]);
  box->stack_low = (uintptr_t)to_address(env, addresses[1]);
  box->stack_high = (uintptr_t)to_address(env, addresses[2]);
  return NULL;
}

static napi_value close_for_exit(napi_env env, napi_callback_info info) {
  napi_value argument;
  Mailbox *box = read_arguments(env, info, 1, &argument);
  bool is_main_thread = false;
  napi_get_value_bool(env, argument, &is_main_thread);
  /* The handler that is registered last runs first, ahead of any library's that might call back. */
  if (is_main_thread) atexit(end_process);
  pthread_mutex_lock(&lock);
  close_mailbox(box);
  pthread_mutex_unlock(&lock);
  return NULL;
}

static napi_value open_mailbox(napi_env env, napi_callback_info info) {
  napi_value answer, name, frame, object;
  read_arguments(env, info, 1, &answer);
  napi_create_string_utf8(env, "ndkit.callback", NAPI_AUTO_LENGTH, &name);
  Mailbox *box = calloc(1, sizeof *box);
  if (!box || napi_create_external_arraybuffer(env, &box->frame, sizeof box->frame, NULL, NULL, &frame) != napi_ok ||
      napi_create_threadsafe_function(env, answer, NULL, name, 0, 1, NULL, NULL, box, deliver, &box->doorbell) != napi_ok) {
    free(box);
    return NULL;
  }
  box->thread = pthread_self();
  napi_unref_threadsafe_function(env, box->doorbell);
  /* Hooks run newest first, so this one runs before the doorbell is destroyed. */
  napi_add_env_cleanup_hook(env, end_thread, box);

  pthread_mutex_lock(&lock);
  /* For C that calls `exit` itself, of which JavaScript hears nothing. */
  if (!mailboxes) atexit(end_process);
  box->older = mailboxes;
  mailboxes = box;
  pthread_mutex_unlock(&lock);

  const napi_property_descriptor members[] = {
      {"frame", .value = frame},
      {"reserveCallbacks", .method = reserve_callbacks, .data = box},
      {"reserveDeleter", .method = reserve_deleter, .data = box},
      {"setEntrance", .method = set_entrance, .data = box},
      {"setOtherEntrance", .method = set_other_entrance, .data = box},
      {"close", .method = close_for_exit, .data = box},
  };
  napi_create_object(env, &object);
  napi_define_properties(env, object, sizeof members / sizeof *members, members);
  return object;
}

void export_ffi(napi_env env, napi_value exports) {
  const napi_property_descriptor functions[] = {
      {"openMailbox", .method = open_mailbox},
      {"clearingErrno", .method = clearing_errno},
  };
  napi_value ffi;
  napi_create_object(env, &ffi);
  napi_define_properties(env, ffi, sizeof functions / sizeof *functions, functions);
  export_v8(env, ffi);
  napi_set_named_property(env, exports, "ffi", ffi);
}
#else
void export_ffi(napi_env env, napi_value exports) { (void)env, (void)exports; }
#endif
