// Turns the run of a plan into a task, unless it has to happen during the call, or is too small to be worth it.
import { canAllocate } from "@ndkit/primitives/internal";
import { extentOf, sizeOf } from "@ndkit/shape";
import { apply } from "../apply.ts";
import { NativeDevice } from "../devices/native.ts";
import { wordFormat } from "../devices/words.ts";
import { Storage } from "../memory/storage.ts";
import { routine, type Views } from "../op.ts";
import { copyInto } from "../ops/map.ts";
import { isShared } from "../ops/shared.ts";
import { allocate, type Plan, resultsIn } from "../plan.ts";
import { View } from "../view.ts";
import type { AsyncBatch } from "./batch.ts";
import { Fence } from "./fence.ts";
import { submit } from "./scheduler.ts";
import { noteSharedReads } from "./shared-reads.ts";
import { Task } from "./task.ts";

/** Less work than this takes about as long as handing it over would. */
const MIN_ITEMS = 2 ** 14;
/** While tasks hold this many bytes of copies, a plan that would need another runs during the call. */
const MAX_COPIED_BYTES = 256 * 2 ** 20;

let copiedBytes = 0;

/** A view as a task sees it. */
interface Binding {
  readonly fence: Fence;
  readonly descriptor: View["descriptor"];
  readonly offset: number;
}

const isExposedPrivately = (view: View) => view.storage.isExposed && !isShared(view);
const spanOf = (view: View) =>
  view.size === 0 ? { first: view.offset, last: view.offset - 1 } : extentOf(view);

function spannedBytes(view: View): number {
  const { first, last } = spanOf(view);
  return (last - first + 1) * view.descriptor.unit;
}

function copySpan(view: View): Binding {
  const { descriptor, storage, offset } = view;
  const { word, perItem } = wordFormat(view.dtype);
  const { first, last } = spanOf(view);
  const words = storage.read(word).subarray(first * perItem, (last + 1) * perItem);
  const copy = Storage.allocate(spannedBytes(view));
  copy.write(word).set(words);
  return { fence: new Fence(undefined, copy), descriptor, offset: offset - first };
}

function itemsOf({ trace }: Plan): number {
  let items = 0;
  for (const operation of trace.operations) {
    if (operation.kind !== "job") items += sizeOf(operation.shape);
    else for (const { size } of operation.views) items += size;
  }
  return items;
}

function canWait(plan: Plan, inputs: readonly View[]): boolean {
  const { steps, outputs } = plan.layout;
  const { written } = plan.trace;
  // Another device works off the event loop anyway.
  if (plan.place !== undefined) return false;
  // Without results or writes, the checks are all that the caller is after.
  if (steps.length === 0 || outputs.length + written.length === 0) return false;
  if (plan.mayThrow && plan.precheck === undefined) return false;
  if (steps.some(({ operands }) => operands.some(({ descriptor }) => descriptor.isText))) return false;
  if (inputs.some(({ storage, descriptor }) => storage.isDisposed || descriptor.isText)) return false;
  if (written.some((i) => inputs[i].storage.isExposed)) return false;
  if (copiedBytes >= MAX_COPIED_BYTES && inputs.some(isExposedPrivately)) return false;
  if (!outputs.every(({ length }) => canAllocate(length))) return false;
  const wouldWait = ({ storage }: View, i: number) =>
    (written.includes(i) ? storage.fence : Fence.of(storage)?.writer) !== undefined;
  return itemsOf(plan) >= MIN_ITEMS || inputs.some(wouldWait);
}

/** As a routine, so that its ops neither wait nor are recorded. */
const recoverOp = routine(
  "recover",
  (_, { plan, frame }: { plan: Plan; frame: readonly View[] }) => {
    const inputs = frame.slice(0, plan.layout.inputCount);
    const targets = [resultsIn(plan.layout, frame)].flat();
    for (const [i, result] of [plan.recover(inputs)].flat().entries()) {
      if (result.storage !== targets[i].storage) copyInto(targets[i], result);
    }
  },
  { isPure: true },
);

function bind(view: View): Binding {
  const { descriptor, storage, offset } = view;
  if (!storage.isExposed)
    return { fence: Fence.of(storage) ?? new Fence(storage, storage.twin()), descriptor, offset };
  return { fence: new Fence(undefined, Storage.wrap(storage.expose())), descriptor, offset };
}

/** The plan's results, which a task is to compute. It gives undefined if the plan should run now. */
export function record(
  batch: AsyncBatch,
  plan: Plan,
  inputs: readonly View[],
  targets: readonly Storage[] | undefined,
): Views | undefined {
  for (const { storage } of inputs) storage.pending?.beforeRead();
  if (!canWait(plan, inputs)) return undefined;
  if (plan.mayThrow) plan.precheck?.(inputs);
  const { layout, trace } = plan;
  for (const i of trace.written) inputs[i].storage.pending?.beforeWrite();
  // This can throw, and so comes before any fence is put up.
  const copies = inputs.map((view) => (isExposedPrivately(view) ? copySpan(view) : undefined));
  const bytes = inputs.filter(isExposedPrivately).reduce((sum, view) => sum + spannedBytes(view), 0);
  copiedBytes += bytes;

  const frame = [...inputs];
  const bindings = new Map(inputs.map((view, slot) => [slot, copies[slot] ?? bind(view)]));
  for (const [i, { slot, descriptor, length }] of layout.outputs.entries()) {
    const storage = targets?.[i] ?? Storage.withoutMemory(length);
    if (targets?.[i] === undefined) batch.noteMade(storage);
    frame[slot] = new View(descriptor, storage, 0);
    bindings.set(slot, {
      fence: new Fence(storage, storage.buffer && storage.twin()),
      descriptor,
      offset: 0,
    });
  }
  const fenceAt = (slot: number) => (bindings.get(slot) as Binding).fence;
  const writtenSlots = [...trace.written, ...layout.outputs.map(({ slot }) => slot)];

  const addon = trace.device instanceof NativeDevice ? trace.device.addon : undefined;
  const task = new Task(batch, addon, layout, {
    open() {
      for (const output of layout.outputs) fenceAt(output.slot).memory ??= allocate(output, false).storage;
      const own = new Array<View>(layout.size);
      for (const [slot, { fence, descriptor, offset }] of bindings) {
        own[slot] = new View(descriptor, fence.memory as Storage, offset);
      }
      return own;
    },
    recover: (own) => apply(recoverOp, [], { plan, frame: own }),
    spoil() {
      for (const slot of writtenSlots) fenceAt(slot).spoil();
    },
    close(ended) {
      for (const { fence } of bindings.values()) fence.remove(ended);
      copiedBytes -= bytes;
    },
  });
  for (const [slot, { fence }] of bindings) fence.add(task, writtenSlots.includes(slot));
  for (const i of trace.written) inputs[i].storage.version++;
  noteSharedReads(
    task,
    inputs.flatMap((view, slot) => (isShared(view) ? [fenceAt(slot).memory as Storage] : [])),
  );
  // An abort does not undo a write to an array that was there before.
  if (!writtenSlots.every((slot) => batch.hasMade(frame[slot].storage))) task.claims++;
  batch.waitFor(task);
  submit(task);
  return resultsIn(plan.layout, frame);
}
