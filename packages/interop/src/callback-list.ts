// MXNet's list of callbacks for a custom function, and the one call of its deleter.
import { GradientError } from "@ndkit/engine";
import {
  CustomFunctionDelFunc,
  FreedError,
  FunctionPointer,
  NullPointerError,
  Pointer,
  PointerPointer,
} from "@ndkit/pointer";
import {
  adopt,
  bytesWithin,
  checkDeallocator,
  checkPointer,
  deferredStruct,
  type Memory,
  pinReachable,
  placeOf,
  warnOf,
} from "@ndkit/pointer/internal";
import { ArgumentError } from "@ndkit/primitives";

/** Functions, and the state that each is given. For a custom function, slot 0 is its backward and slot 1 its deleter. */
export class MXCallbackList extends deferredStruct(() => ({
  num_callbacks: "int32",
  callbacks: "pointer*",
  contexts: "pointer*",
})) {}

const SLOTS = { backward: 0, deleter: 1 };
type Slot = keyof typeof SLOTS;

/** `int (*)(int num_ograds, int num_igrads, void **ptrs, const int *reqs, int is_train, void *state)` */
const BACKWARD = {
  args: ["int32", "int32", "pointer", "int32*", "int32", "pointer"],
  returns: "int32",
} as const;
const IS_TRAIN = 1;

function entryOf(
  op: string,
  list: MXCallbackList,
  member: "callbacks" | "contexts",
  slot: Slot,
): Pointer | null {
  const entries = list.get(member);
  if (entries.isNull())
    throw new NullPointerError(`${op}: expected a list with ${member}, but they are NULL`);
  const entry = entries.getPointer(PointerPointer).get(SLOTS[slot]);
  // This throws if it points to a callback or to memory that was made in JavaScript, and has been freed.
  if (entry !== null) placeOf(entry).locate(op, 0, 0);
  return entry;
}

/** @throws unless the slot holds a function, and has a context. */
function checkSlot(op: string, list: MXCallbackList, slot: Slot): void {
  entryOf(op, list, "contexts", slot);
  const entry = entryOf(op, list, "callbacks", slot);
  if (entry === null)
    throw new NullPointerError(`${op}: expected the ${slot} in slot ${SLOTS[slot]}, received NULL`);
  const { memory } = placeOf(entry);
  if (memory.kind !== "code" && memory.size < Infinity)
    throw new ArgumentError(`${op}: expected the ${slot} in slot ${SLOTS[slot]}, received a pointer to data`);
}

/** The lists whose deleters have yet to run. */
const undeleted = new Set<Callbacks>();
let isWatchingExit = false;

/** No finalizer runs as a worker or the process ends. */
function deleteAtExit(): void {
  // `process.exit()` in a callback leaves C in the middle of its backward, perhaps with a lock that the deleter needs.
  for (const callbacks of undeleted) if (!callbacks.isRunning) callbacks.delete();
}

/** A list that has been handed over. It refers to no record, which could otherwise never be collected. */
class Callbacks {
  readonly #op: string;
  /** A pointer made from the list's bare address, which goes on working if JavaScript made the list and has closed it. */
  readonly #list: MXCallbackList;
  readonly #unpin: () => void;
  /** What the state may point into. */
  readonly kept: unknown[] = [];
  #depth = 0;

  constructor(op: string, list: MXCallbackList) {
    this.#op = op;
    this.#list = new MXCallbackList(new Pointer(list.address()));
    this.#unpin = pinReachable(placeOf(list).memory);
    undeleted.add(this);
    if (!isWatchingExit) process.on("exit", deleteAtExit);
    isWatchingExit = true;
  }

  get isRunning(): boolean {
    return this.#depth > 0;
  }

  /** As in MXNet, the list is read at each use, so a backward may replace the states. */
  #read(slot: Slot): [code: Pointer | null, state: Pointer | null] {
    return [
      entryOf(this.#op, this.#list, "callbacks", slot),
      entryOf(this.#op, this.#list, "contexts", slot),
    ];
  }

  /** `tensors` has the cotangents, and then a gradient for each request. */
  backward(tensors: BigUint64Array, requests: Int32Array): void {
    if (!undeleted.has(this))
      throw new FreedError(`${this.#op}: the deleter has run, since the thread is ending`);
    const [code, state] = this.#read("backward");
    const cotangents = tensors.length - requests.length;
    this.#depth++;
    try {
      if (
        FunctionPointer.from(BACKWARD, code).call(
          cotangents,
          requests.length,
          tensors,
          requests,
          IS_TRAIN,
          state,
        ) === 0
      )
        throw this.#failure("backward");
    } finally {
      this.#depth--;
    }
  }

  /** It never throws, since its caller may be a finalizer, or may be unwinding from another error. */
  delete(): void {
    if (!undeleted.delete(this)) return;
    try {
      const [code, state] = this.#read("deleter");
      if (new CustomFunctionDelFunc(code).call(state) === 0) throw this.#failure("deleter");
    } catch (error) {
      warnOf("a deleter", error);
    } finally {
      this.#unpin();
      this.kept.length = 0;
    }
  }

  #failure(slot: Slot): GradientError {
    return new GradientError(
      `${this.#op}: the ${slot} failed: expected it to return a code other than 0, received 0`,
    );
  }
}

/** A list with a count of references. Its deleter runs when the last is released, or when this is collected. */
export interface OwnedCallbacks {
  readonly callbacks: Callbacks;
  readonly references: Pick<Memory, "retain" | "release">;
}

/** The count is that of a pointer's memory, which is also collected when a synchronous loop drops many. */
function countReferences(op: string, address: bigint, callbacks: Callbacks): Memory {
  const place = placeOf(new Pointer(address));
  adopt(op, place, checkDeallocator(op, callbacks.delete.bind(callbacks)));
  return place.memory;
}

/** Takes over a list, with one reference. If it has a deleter but no backward, that is called before this throws. */
export function takeCallbacks(op: string, pointer: unknown): OwnedCallbacks {
  const place = placeOf(checkPointer(`${op}: callbacks`, pointer));
  if (place.isNull)
    throw new NullPointerError(`${op}: expected a list of callbacks, received a null pointer`);
  const list = bytesWithin(op, place, 0, MXCallbackList.prototype.sizeof()).getPointer(MXCallbackList);
  const count = list.get("num_callbacks");
  if (count < 2)
    throw new ArgumentError(
      `${op}: expected 2 callbacks, the backward and the deleter, but num_callbacks is ${count}`,
    );
  checkSlot(op, list, "deleter");
  const callbacks = new Callbacks(op, list);
  try {
    checkSlot(op, list, "backward");
    return { callbacks, references: countReferences(op, list.address(), callbacks) };
  } catch (error) {
    callbacks.delete();
    throw error;
  }
}
