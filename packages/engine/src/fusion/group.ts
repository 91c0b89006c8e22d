// Gathers regions into groups, each of which becomes one pass over memory, and puts the groups in order.
import { type Dims, sameShape } from "@ndkit/shape";
import type { Device } from "../devices/device.ts";
import type { Storage } from "../memory/storage.ts";
import { type Launch, type Loop, type ReduceLoop, storagesRead, storagesWritten } from "../operation.ts";
import type { Buffer, Buffers } from "./buffers.ts";
import { fitsBindings, fitsOneProgram, type Region } from "./inline.ts";
import type { Term, Terms } from "./terms.ts";

/** More streams than this defeat the processor's prefetcher. */
const MAX_OUTPUTS = 16;

function sameReduction(a: ReduceLoop["reduced"], b: ReduceLoop["reduced"]): boolean {
  const sameAxes = a.from === b.from && a.to === b.to && sameShape(a.run, b.run);
  return sameAxes && a.isInOrder === b.isInOrder && a.first === b.first;
}

/** Whether one run takes each row whole, so that its result is known within the tile. */
function reducesWholeRows(shape: Dims, { from, run }: ReduceLoop["reduced"]): boolean {
  return run.length > 0 && sameShape(run, shape.slice(from));
}

/** The work that reads each temporary. */
type Readers = ReadonlyMap<Storage, readonly (Region | Launch)[]>;

function readersIn(work: readonly (Region | Launch)[], buffers: Buffers): Readers {
  const readers = new Map<Storage, (Region | Launch)[]>();
  for (const item of work) {
    const read =
      "job" in item ? storagesRead(item) : [...item.terms].flatMap(({ access }) => access?.storage ?? []);
    for (const storage of read) {
      const { isWanted, isInput } = buffers.of(storage);
      if (!isWanted && !isInput) readers.set(storage, [...(readers.get(storage) ?? []), item]);
    }
  }
  return readers;
}

export class Group {
  readonly shape: Dims;
  readonly regions: Region[] = [];
  readonly terms = new Set<Term>();
  /** The loads that would find what this group has just computed, and so need not be made. */
  readonly forwarded = new Set<Term>();
  reduced: ReduceLoop["reduced"] | undefined;
  #outputs = 0;

  constructor(shape: Dims) {
    this.shape = shape;
  }

  /** How many axes come before the rows that it reduces whole, or -1. It can also run loops over just those axes. */
  get rowAxes(): number {
    return this.reduced !== undefined && reducesWholeRows(this.shape, this.reduced) ? this.reduced.from : -1;
  }

  /** Whether the region walks as this group does. */
  walksAs({ loop }: Region): boolean {
    if (loop.kind === "reduce" && this.reduced && !sameReduction(loop.reduced, this.reduced)) return false;
    if (sameShape(loop.shape, this.shape)) return true;
    const { rowAxes } = this;
    return loop.kind === "map" && rowAxes >= 0 && sameShape(loop.shape, this.shape.slice(0, rowAxes));
  }

  /** Whether there is room for the region, and any work or memory that it would share. */
  gainsFrom(region: Region, readers: Readers, device: Device): boolean {
    const { loop, terms } = region;
    const outputs = this.#outputs + loop.outputs.length;
    const shares = [...terms].some(
      (term) => this.forwarded.has(term) || (term.depth > 0 && this.terms.has(term)),
    );
    if (!shares || outputs > MAX_OUTPUTS) return false;
    const all = new Set([...this.terms, ...terms]);
    if (!fitsOneProgram(all, outputs)) return false;
    if (device.maxArrays === undefined) return true;
    const loaded = [...all].filter((term) => !this.forwarded.has(term));
    return fitsBindings(loaded, this.#storesWith(region, readers), device);
  }

  /** How many outputs would have to lie in memory, if this region were the last to join. */
  #storesWith(region: Region, readers: Readers): number {
    const regions = [...this.regions, region];
    const isInside = (reader: Region | Launch, storage: Storage) =>
      !("job" in reader) &&
      regions.includes(reader) &&
      [...reader.terms].every((term) => term.access?.storage !== storage || this.forwarded.has(term));
    return regions
      .flatMap(({ loop }) => loop.outputs)
      .filter(({ storage }) => !readers.get(storage)?.every((reader) => isInside(reader, storage))).length;
  }

  add(region: Region): void {
    const { loop } = region;
    this.regions.push(region);
    for (const term of region.terms) this.terms.add(term);
    this.#outputs += loop.outputs.length;
    if (loop.kind === "reduce") this.reduced = loop.reduced;
  }
}

/** The places in the order at which a buffer was last used. */
interface Uses {
  read: number;
  written: number;
  /** The loop that wrote to it last, and the place of the last write before that one's. */
  writer: Loop | undefined;
  writtenBefore: number;
}

/** Each region joins the first group that suits it, of those that come late enough. */
export function group(
  work: readonly (Region | Launch)[],
  buffers: Buffers,
  terms: Terms,
  device: Device,
): (Group | Launch)[] {
  const order: (Group | Launch)[] = [];
  const readers = readersIn(device.maxArrays === undefined ? [] : work, buffers);
  const uses = new Map<Buffer, Uses>();
  const usesOf = (buffer: Buffer) => {
    if (!uses.has(buffer)) uses.set(buffer, { read: -1, written: -1, writer: undefined, writtenBefore: -1 });
    return uses.get(buffer) as Uses;
  };
  /** Nothing moves to before a write to memory that may be read at any time. */
  let barrier = -1;

  const place = (region: Region, loads: readonly Term[], targets: readonly Buffer[]) => {
    let after = barrier;
    for (const target of targets) {
      // The regions of one loop do not overlap.
      const { read, written, writer, writtenBefore } = usesOf(target);
      after = Math.max(after, read, writer === region.whole ? writtenBefore : written);
    }
    const isForwardedBy = (load: Term, at: number) => {
      const host = order[at];
      return host instanceof Group && host.forwarded.has(load) && host.walksAs(region);
    };
    for (const load of loads) {
      const { written } = usesOf(load.buffer);
      if (written <= after) continue;
      const source = order.findLastIndex((_, at) => isForwardedBy(load, at));
      after = Math.max(after, source < 0 ? written : source - 1);
    }
    return order.findIndex(
      (host, at) =>
        at > after &&
        host instanceof Group &&
        host.walksAs(region) &&
        host.gainsFrom(region, readers, device),
    );
  };

  for (const item of work) {
    if ("job" in item) {
      const at = order.push(item) - 1;
      for (const storage of storagesRead(item)) usesOf(buffers.of(storage)).read = at;
      for (const storage of storagesWritten(item)) {
        Object.assign(usesOf(buffers.of(storage)), { written: at, writer: undefined });
        if (buffers.of(storage).isInput) barrier = at;
      }
      continue;
    }
    const { loop, whole } = item;
    const loads = [...item.terms].filter(({ access }) => access !== undefined);
    const targets = loop.outputs.map(({ storage }) => buffers.of(storage));
    const standsAlone = targets.some(({ isMutable }) => isMutable);
    let at = standsAlone ? -1 : place(item, loads, targets);
    if (at < 0) at = order.push(new Group(loop.shape)) - 1;
    if (standsAlone) barrier = at;
    const host = order[at] as Group;
    host.add(item);
    for (const { buffer } of loads) usesOf(buffer).read = Math.max(usesOf(buffer).read, at);
    for (const [i, target] of targets.entries()) {
      const use = usesOf(target);
      if (use.writer !== whole) [use.writer, use.writtenBefore] = [whole, use.written];
      use.written = Math.max(use.written, at);
      const isFinal = loop.kind === "map" || reducesWholeRows(loop.shape, loop.reduced);
      if (isFinal && !standsAlone && target.writers.length === 1)
        host.forwarded.add(terms.load(target, loop.outputs[i]));
    }
  }
  return order;
}
