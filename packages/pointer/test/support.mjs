// Shared by the tests and by the scenarios, which also run on Nodes that cannot read TypeScript.
import { loadLibrary, PointerPointer, struct } from "@ndkit/pointer";

export const COMPARE = { args: ["float64*", "float64*"], returns: "int32" };
export const INT_TO_INT = { args: ["int32"], returns: "int32" };

export const libc = loadLibrary(null, {
  abs: INT_TO_INT,
  malloc: { args: ["size_t"], returns: "pointer" },
  free: { args: ["pointer"], returns: "void" },
  getenv: { args: ["string"], returns: "int8*" },
  memchr: { args: ["pointer", "int32", "size_t"], returns: "int8*" },
  memset: { args: ["pointer", "int32", "size_t"], returns: "pointer" },
  qsort: { args: ["float64*", "size_t", "size_t", COMPARE], returns: "void" },
  strlen: { args: ["int8*"], returns: "size_t" },
});

export class MXCallbackList extends struct({
  num_callbacks: "int32",
  callbacks: "pointer*",
  contexts: "pointer*",
}) {}

export function callbackList(backward, deleter, state) {
  const [callbacks, contexts] = [new PointerPointer([backward, deleter]), new PointerPointer([null, state])];
  return new MXCallbackList({ num_callbacks: 2, callbacks, contexts });
}

const action = { args: [], returns: "void" };
const question = { args: [], returns: "int32" };

export const loadFixture = (path) =>
  loadLibrary(path, {
    ask_thrice: { args: [INT_TO_INT, "int32*"], returns: "void" },
    fill_slowly: { args: ["pointer", "size_t"], returns: "void" },
    fill_first_slowly: { args: ["pointer*", "size_t"], returns: "void" },
    ask_then_fill: { args: ["pointer", "pointer", "size_t"], returns: "void" },
    use_stack: { args: ["size_t"], returns: "int32" },
    record: { args: [MXCallbackList], returns: "int32" },
    retain: action,
    release: action,
    release_on_thread: action,
    start_pool: action,
    keep: { args: [INT_TO_INT], returns: "void" },
    ask_kept: INT_TO_INT,
    ask_at_exit: action,
    ask_later: { args: [INT_TO_INT, "int32"], returns: "int32" },
    start_asking: action,
    fail_then_ask: { args: [INT_TO_INT], returns: "int32", errno: true },
    has_begun: "int32*",
    last_answer: "int32*",
    answers_so_far: "int32*",
    backward: question,
    last_deleter_result: question,
  });

export const fromC = (bytes, free = libc.free) => libc.malloc(bytes).capacity(bytes).deallocator(free);
