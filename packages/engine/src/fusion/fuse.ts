// Turns the operations of a trace into the fewest passes over memory that give the same bits.
//
// An array that a map writes is not stored unless it has to be, or that is cheaper: loops that read it compute its items
// themselves (inline.ts). The loops that are left are gathered by shape (group.ts), and each group is a job (emit.ts).
import { sizeOf } from "@ndkit/shape";
import type { Device } from "../devices/device.ts";
import type { Storage } from "../memory/storage.ts";
import { type Access, type Launch, type Operation, storagesRead, storagesWritten } from "../operation.ts";
import type { Trace } from "../trace.ts";
import { acrossOuterAxis, uncovered, withRowAxes } from "./arrange.ts";
import { type Buffer, Buffers, type Demands } from "./buffers.ts";
import { emitGroup, emitLoop } from "./emit.ts";
import { Group, group } from "./group.ts";
import { Inliner, type Region } from "./inline.ts";
import type { Term } from "./terms.ts";

/** The work that the wanted buffers need, in order. Going backwards, it meets each reader before the writer. */
function neededWork(
  operations: readonly Operation[],
  wanted: readonly Storage[],
  buffers: Buffers,
  inliner: Inliner,
  device: Device,
): (Region | Launch)[] {
  const needed = new Set(wanted);
  const work: (Region | Launch)[][] = [];
  for (const operation of operations.toReversed()) {
    if (operation.kind === "job") {
      for (const { storage } of operation.views) needed.add(storage);
      work.push([operation]);
      continue;
    }
    const buffer = buffers.of(operation.outputs[0].storage);
    const isCheck = operation.kind === "map" && operation.kernel?.canFail === true;
    if (!isCheck && !buffer.isInput && !storagesWritten(operation).some((storage) => needed.has(storage)))
      continue;
    const parts =
      operation.kind === "map"
        ? uncovered(operation, buffer)
        : device.hasCostlyJobs
          ? [operation]
          : acrossOuterAxis(
              operation,
              operation.inputs.some(({ storage }) => !buffers.of(storage).isStored),
            );
    const regions = inliner.regionsOf(operation, parts);
    for (const { terms } of regions) for (const { access } of terms) if (access) needed.add(access.storage);
    work.push(regions);
  }
  return work.reverse().flat();
}

/** Stores the latest buffers that several groups would each compute, where that costs more. */
function storeRepeated(groups: readonly Group[], inliner: Inliner, device: Device): void {
  const computed = new Map<Buffer, number>();
  for (const { terms, shape, rowAxes } of groups) {
    for (const { buffer, depth, kernel, operands } of terms) {
      // A buffer's casts are terms too, and its items must count once.
      if (kernel === undefined || buffer.isStored || operands.some((operand) => operand.buffer === buffer))
        continue;
      const items = sizeOf(depth <= rowAxes ? shape.slice(0, rowAxes) : shape);
      computed.set(buffer, items + (computed.get(buffer) ?? 0));
    }
  }
  const repeated = new Set(
    [...computed].filter(([buffer, items]) => buffer.isWorthStoring(items, device)).map(([buffer]) => buffer),
  );
  const seen = new Set<Term>();
  const visit = (term: Term) => {
    if (seen.has(term)) return;
    seen.add(term);
    if (repeated.has(term.buffer)) inliner.store(term.buffer);
    else term.operands.forEach(visit);
  };
  if (repeated.size > 0)
    for (const { regions } of groups) for (const { values } of regions) values.forEach(visit);
}

export function fuse(trace: Trace, demands: Demands): Launch[] {
  const { wanted } = demands;
  const { device } = trace;
  if (trace.operations.length === 1 && trace.operations[0].kind === "map")
    return [emitLoop(device, trace.operations[0])];
  if (trace.operations.every(({ kind }) => kind === "job")) return trace.operations as Launch[];
  const operations = withRowAxes(trace.operations);
  const buffers = new Buffers(operations, demands);
  const inliner = new Inliner(buffers, device);
  let order: (Group | Launch)[] = [];
  for (let stores = -1; stores < inliner.stores; ) {
    inliner.reset();
    stores = inliner.stores;
    const work = neededWork(operations, wanted, buffers, inliner, device);
    if (stores < inliner.stores) continue;
    order = group(work, buffers, inliner.terms, device);
    storeRepeated(
      order.filter((item) => item instanceof Group),
      inliner,
      device,
    );
  }

  const kept = new Set(wanted);
  for (const item of order) {
    if (item instanceof Group) {
      for (const term of item.terms)
        if (term.access && !item.forwarded.has(term)) kept.add(term.access.storage);
    } else
      for (const storage of [...storagesRead(item), ...item.written.map((view) => view.storage)])
        kept.add(storage);
  }
  const loadOf = (access: Access) => inliner.terms.load(buffers.of(access.storage), access);
  const isKept = ({ storage }: Access) => kept.has(storage) || buffers.of(storage).isInput;
  return order.map((item) => (item instanceof Group ? emitGroup(device, item, loadOf, isKept) : item));
}
