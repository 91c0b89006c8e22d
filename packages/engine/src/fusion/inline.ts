// Turns a loop into expressions over stored buffers, by following each read back to the map that wrote it.
import { limits } from "@ndkit/kernels";
import { type Dims, sizeOf } from "@ndkit/shape";
import type { Device } from "../devices/device.ts";
import { MAX_IMMEDIATE_BYTES, type Storage } from "../memory/storage.ts";
import type { Access, Loop } from "../operation.ts";
import type { Placeholder } from "../trace.ts";
import type { Buffer, Buffers } from "./buffers.ts";
import { type Cut, locate, seenFrom } from "./locate.ts";
import { narrow, unflatten } from "./reindex.ts";
import { collectTerms, keyOf, type Term, Terms } from "./terms.ts";

/** A box of a loop in which every read has one source. A `roll` or a `pad` leaves several. */
export interface Region {
  /** The loop that it is part of. */
  readonly whole: Loop;
  readonly loop: Loop;
  /** What a map writes, or what a reduction takes. */
  readonly values: readonly Term[];
  /** Those, and all that they are made from. */
  readonly terms: ReadonlySet<Term>;
}

/** Each region is a job, so there is one at most for every so many items of the loop, or of what it would store. */
const MIN_REGION_ITEMS = 1024;
const MAX_REGIONS = 32;
/** Enough for the neighbours in three dimensions. */
const MAX_CUTS = 6;

/** A term may need a copy beside its own step, and a load may be an operand both for rows and for their items. */
export function fitsOneProgram(terms: Iterable<Term>, outputs: number): boolean {
  let [loads, steps] = [0, 0];
  for (const { access } of terms) {
    if (access === undefined) steps++;
    else loads++;
  }
  return 2 * loads + outputs <= limits.MAX_OPERANDS && 2 * (steps + outputs) + loads <= limits.MAX_STEPS;
}

/** Whether a job on the device can reach the arrays that some terms load, and so many outputs. */
export function fitsBindings(terms: Iterable<Term>, outputs: number, { maxArrays }: Device): boolean {
  if (maxArrays === undefined) return true;
  const arrays = new Set<Storage>();
  for (const { access } of terms)
    if (access && access.storage.byteLength > MAX_IMMEDIATE_BYTES) arrays.add(access.storage);
  return arrays.size + outputs <= maxArrays(Math.max(0, ...[...arrays].map(({ byteLength }) => byteLength)));
}

export function divide<L extends Loop>(loop: L, cut: Cut): L[] {
  const length = loop.shape[cut.axis];
  if ("rowLength" in cut) return [unflatten(loop, cut.axis, [length / cut.rowLength, cut.rowLength])];
  const parts = [narrow(loop, cut.axis, 0, cut.at), narrow(loop, cut.axis, cut.at, length)];
  return 2 * cut.at > length ? parts : parts.reverse();
}

/** Why a read has no one term: the loop has to be cut first. */
class Obstacle {
  /** The latest buffer that asks for a cut. Making that first may show that what lies before is better stored. */
  readonly buffer: Buffer;
  readonly cut: Cut;
  /** Every cut that is asked for on the way. */
  readonly cuts: ReadonlySet<string>;

  constructor(buffer: Buffer, cut: Cut, cuts: ReadonlySet<string> = new Set([JSON.stringify(cut)])) {
    this.buffer = buffer;
    this.cut = cut;
    this.cuts = cuts;
  }

  and(other: Obstacle): Obstacle {
    const { buffer, cut } = other.buffer.id > this.buffer.id ? other : this;
    return new Obstacle(buffer, cut, new Set([...this.cuts, ...other.cuts]));
  }
}

export class Inliner {
  readonly terms = new Terms();
  readonly #buffers: Buffers;
  readonly #device: Device;
  /** The term for each read that has been followed, by the loop's shape and the access. */
  readonly #followed = new Map<string, Term | Obstacle>();
  /** How many buffers it has chosen to store. What was inlined before the last of those may be out of date. */
  stores = 0;

  // These belong to one attempt at one region.
  #shape: Dims = [];
  #items = 0;
  #computed = new Map<Buffer, number>();
  #stored = new Set<Buffer>();
  #stalled: string[] = [];

  constructor(buffers: Buffers, device: Device) {
    this.#device = device;
    this.#buffers = buffers;
  }

  store(buffer: Buffer): void {
    if (buffer.isStored) return;
    buffer.isStored = true;
    this.stores++;
  }

  /** Forgets the reads that it has followed, since some may now end sooner. */
  reset(): void {
    this.#followed.clear();
  }

  #read(access: Access): Term | Obstacle {
    const buffer = this.#buffers.of(access.storage);
    if (buffer.isStored) return this.terms.load(buffer, access);
    const key = `${this.#shape} ${keyOf(buffer, access)}`;
    let term = this.#followed.get(key);
    if (term === undefined) {
      term = this.#follow(buffer, access);
      this.#followed.set(key, term);
      if (term instanceof Obstacle) this.#stalled.push(key);
    }
    return term;
  }

  /** It goes on past an obstacle, to count the other reads. */
  #readAll(accesses: readonly Access[]): Term[] | Obstacle {
    const items = accesses.map((access) => this.#read(access));
    const obstacles = items.filter((item) => item instanceof Obstacle);
    if (obstacles.length === 0) return items as Term[];
    const all = obstacles.reduce((a, b) => a.and(b));
    if (all.cuts.size <= MAX_CUTS) return all;
    // A long sum of shifted arrays is stored on the way, rather than each of those arrays.
    const [worst, next] = obstacles.sort((a, b) => b.cuts.size - a.cuts.size);
    this.store(this.#buffers.of(accesses[items.indexOf(worst)].storage));
    return next;
  }

  #follow(buffer: Buffer, access: Access): Term | Obstacle {
    for (const piece of buffer.pieces) {
      const place = locate(access, this.#shape, piece);
      if (place === "outside") continue;
      if (place === "unknown") break;
      if ("axis" in place) return new Obstacle(buffer, place);
      // Reading through a copy costs nothing, and its source is judged by itself.
      if (piece.kernel !== undefined || piece.inputs[0].dtype !== access.dtype) {
        const computed = this.#items + (this.#computed.get(buffer) ?? 0);
        this.#computed.set(buffer, computed);
        if (buffer.isWorthStoring(computed, this.#device)) {
          // The attempt begins again after any store, so the term does not matter.
          if (!this.#stored.has(buffer)) this.store(buffer.home);
          this.#stored.add(buffer);
          return this.terms.load(buffer, access);
        }
      }
      const items = this.#readAll(piece.inputs.map((input) => seenFrom(place, input)));
      return items instanceof Obstacle ? items : this.terms.map(buffer, piece.kernel, items, access.dtype);
    }
    this.store(buffer);
    return this.terms.load(buffer, access);
  }

  #attempt(loop: Loop): readonly Term[] | Obstacle {
    this.#shape = loop.shape;
    this.#items = sizeOf(loop.shape);
    this.#computed.clear();
    this.#stored.clear();
    const items = this.#readAll(loop.inputs);
    for (const key of this.#stalled.splice(0)) this.#followed.delete(key);
    if (items instanceof Obstacle) return items;
    const [output] = loop.outputs;
    const buffer = this.#buffers.of(output.storage);
    if (loop.kind === "map") return [this.terms.map(buffer, loop.kernel, items, output.dtype)];
    return items.map((item, i) => this.terms.cast(buffer, item, loop.kernel.inputs[i]));
  }

  /** Adds the regions of one part of a loop. It gives up if it has chosen to store another buffer. */
  #addRegions(whole: Loop, loop: Loop, regions: Region[], made: { cuts: number }): boolean {
    const { stores } = this;
    const values = this.#attempt(loop);
    if (this.stores > stores) return false;
    if (!(values instanceof Obstacle)) {
      const terms = collectTerms(values);
      const outputs = loop.outputs.length;
      const fits = fitsOneProgram(terms, outputs) && fitsBindings(terms, outputs, this.#device);
      const inlined = fits ? [] : [...terms].filter(({ buffer }) => !buffer.isStored);
      if (inlined.length === 0) return regions.push({ whole, loop, values, terms }) > 0;
      this.store(inlined[inlined.length >> 1].buffer);
      return false;
    }
    const { buffer, cut } = values;
    // Cutting a reduced axis would change the order of a sum.
    const isReduced = loop.kind === "reduce" && cut.axis >= loop.reduced.from && cut.axis < loop.reduced.to;
    const items = Math.max(sizeOf(whole.shape), (buffer.storage as Placeholder).descriptor.size);
    if (isReduced || ("at" in cut && ++made.cuts >= Math.min(MAX_REGIONS, items / MIN_REGION_ITEMS))) {
      this.store(buffer);
      return false;
    }
    return divide(loop, cut).every((part) => this.#addRegions(whole, part, regions, made));
  }

  /** The regions of some parts of a loop, which together are `whole` or what matters of it. */
  regionsOf(whole: Loop, parts: readonly Loop[]): Region[] {
    for (;;) {
      const regions: Region[] = [];
      const made = { cuts: 0 };
      if (parts.every((part) => this.#addRegions(whole, part, regions, made))) return regions;
      this.reset();
    }
  }
}
