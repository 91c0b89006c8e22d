// What a tile job does on each tile: where its slots lie in the scratch, and the kernels that it calls.
import { type Chain, type Nest, passOf, profileOf, WASM_TILE_PADDING, type WasmSource } from "@ndkit/kernels";
import { allAxes } from "@ndkit/shape";
import type { Slot } from "../../lowering/program.ts";
import type { TileGeometry } from "../device.ts";
import { moduleFor } from "./modules.ts";
import {
  cheapest,
  costAlong,
  type Loop,
  lengthOf,
  loopsOver,
  type Placement,
  spacingOf,
  strideOf,
} from "./nests.ts";
import type { Port } from "./port.ts";
import { Regions, wholeLines } from "./scratch.ts";
import { type MapStage, type ReduceStage, readsOf, stagesOf } from "./stages.ts";

/** A shorter line is reduced one by one, as the template says. */
const MIN_TREE_LENGTH = 32;
/** With fewer columns than this, lines that are reduced one by one take their lanes from the rows. */
const MIN_COLUMNS = 8;
/** So many columns at once use whole cache lines, and do not wait for each other's totals. */
const WIDE_PASS = 16;

export interface Call {
  readonly module: WebAssembly.Module;
  readonly template: WasmSource[0]["template"];
  readonly loops: readonly Loop[];
  /** Where its list of parameters begins, among the words of all the lists. */
  readonly list: number;
  /** The position of the first item of the first tile. */
  readonly first: number;
}

/** A place in the lists that holds an input's address. Its strides along these loops follow. */
export interface Mention {
  readonly at: number;
  readonly loops: readonly Loop[];
}

export function regionBytes(items: number, itemSize: number): number {
  return wholeLines((items + WASM_TILE_PADDING) * itemSize);
}

/** The loops other than `lanes`. There is always one, so that a row and a matrix share their kernel. */
function rowsOf(loops: readonly Loop[], lanes: Loop): Loop[] {
  const rows = loops.filter((loop) => loop !== lanes);
  return rows.length > 0 ? rows : [[]];
}

export class Schedule {
  readonly regions = new Regions();
  readonly calls: Call[] = [];
  /** The parameters of every call, for a full tile. The addresses of the inputs are still to be filled in. */
  readonly lists: number[] = [];
  readonly listsAddress: number;
  readonly mentions: Mention[][];
  /** That of the first item of each table, output and temporary. */
  readonly addresses: number[] = [];
  readonly #geometry: TileGeometry;
  readonly #slots: Slot[];
  readonly #placements: Placement[] = [];
  readonly #along: number[];
  readonly #kept: number[];
  readonly #isInOrder: boolean;
  /** The order of the axes in a temporary. */
  readonly #order: number[];
  /** The addresses of dead temporaries, by their bytes. */
  readonly #free = new Map<number, number[]>();
  readonly #temporaryBytes = new Map<number, number>();

  /** @param ports Those of the operands. A table has none. */
  constructor(geometry: TileGeometry, ports: readonly (Port | undefined)[]) {
    const { program, tile, reduced } = geometry;
    const { from = 0, to = 0 } = reduced ?? {};
    const axes = allAxes(tile.length);
    this.#geometry = geometry;
    this.#slots = [...program.slots];
    this.#along = axes.slice(from, to);
    this.#kept = axes.toSpliced(from, to - from);
    this.#isInOrder = reduced?.isInOrder === true || lengthOf(this.#along, tile) < MIN_TREE_LENGTH;
    const rowsGoLast = this.#isInOrder && lengthOf(axes.slice(to), tile) < MIN_COLUMNS;
    this.#order = rowsGoLast ? [...axes.slice(from), ...axes.slice(0, from)] : axes;
    this.mentions = ports.slice(0, program.inputCount).map(() => []);

    for (const [slot, port] of ports.entries()) {
      const { itemSize } = program.slots[slot];
      const isInput = slot < program.inputCount;
      const strides = port?.staged ?? tile.map(() => 0);
      const residentStrides = port !== undefined && isInput && port.canReside ? port.strides : strides;
      this.#placements[slot] = { itemSize, strides, residentStrides };
      if (port !== undefined && isInput) continue;
      const address = this.regions.add(regionBytes(port?.items ?? geometry.strides[slot][0], itemSize));
      this.addresses[slot] = address + (port?.lead ?? 0) * itemSize;
    }

    const stages = stagesOf(program, ports.length);
    const lastReaders = program.slots.map(() => -1);
    for (const [i, stage] of stages.entries()) for (const slot of readsOf(stage)) lastReaders[slot] = i;
    for (const [i, stage] of stages.entries()) {
      if ("steps" in stage) this.#addMaps(stage, (slot) => slot < ports.length || lastReaders[slot] > i);
      else this.#addReduction(stage);
      for (const slot of this.#temporaryBytes.keys()) if ((lastReaders[slot] ?? i) <= i) this.#release(slot);
    }
    this.listsAddress = this.regions.add(4 * this.lists.length);
  }

  /** Gives a temporary its place, if it has none. */
  #place(slot: number, isLasting = false): void {
    if (this.#placements[slot] !== undefined) return;
    const { tile } = this.#geometry;
    const { itemSize, isReduced } = this.#slots[slot];
    const strides = tile.map(() => 0);
    let items = 1;
    for (const axis of this.#order.toReversed()) {
      if (isReduced && this.#along.includes(axis)) continue;
      strides[axis] = items;
      items *= tile[axis];
    }
    const bytes = regionBytes(items, itemSize);
    this.#placements[slot] = { itemSize, strides, residentStrides: strides };
    this.addresses[slot] = (isLasting ? undefined : this.#free.get(bytes)?.pop()) ?? this.regions.add(bytes);
    if (!isLasting) this.#temporaryBytes.set(slot, bytes);
  }

  #release(slot: number): void {
    const bytes = this.#temporaryBytes.get(slot) as number;
    this.#free.set(bytes, [...(this.#free.get(bytes) ?? []), this.addresses[slot]]);
    this.#temporaryBytes.delete(slot);
  }

  #loopsOver(axes: readonly number[], slots: readonly number[]): Loop[] {
    return loopsOver(axes, this.#geometry.shape, this.#geometry.tile, this.#placementsOf(slots));
  }

  #placementsOf(slots: readonly number[]): Placement[] {
    return slots.map((slot) => this.#placements[slot]);
  }

  #addCopy(from: number, to: number): void {
    const { isReduced } = this.#slots[to];
    this.#addMaps({ isReduced, steps: [{ kernel: undefined, slots: [from, to] }] }, () => true);
  }

  #addMaps({ isReduced, steps }: MapStage, isWanted: (slot: number) => boolean): void {
    const targets = steps.map(({ slots }) => slots[slots.length - 1]);
    const reads = [...new Set(readsOf({ isReduced, steps }))].filter((slot) => !targets.includes(slot));
    const values = new Map(reads.map((slot, value) => [slot, value]));
    const links: Chain["links"][number][] = [];
    for (const [i, { kernel, slots }] of steps.entries()) {
      const taken = slots.slice(0, -1).map((slot) => values.get(slot) as number);
      values.set(targets[i], kernel ? reads.length + links.push({ kernel, values: taken }) - 1 : taken[0]);
    }
    const writes = targets.filter(isWanted);
    for (const slot of writes) this.#place(slot);
    const dtypeOf = (slot: number) => this.#slots[slot].dtype;
    const stored = writes.map((slot) => values.get(slot) as number);
    const chain: Chain = {
      template: "chain",
      inputs: reads.map(dtypeOf),
      outputs: writes.map(dtypeOf),
      links,
      stored,
    };

    const slots = [...reads, ...writes];
    const loops = this.#loopsOver(
      this.#order.filter((axis) => !isReduced || this.#kept.includes(axis)),
      slots,
    );
    const pass = passOf(chain);
    const work = links.reduce((sum, { kernel }) => sum + profileOf(kernel).weight, 1);
    const placements = this.#placementsOf(slots);
    const lanes = cheapest(loops, (loop) => costAlong(loop, this.#geometry.tile, placements, work, pass));
    this.#addCall(chain, [...rowsOf(loops, lanes), lanes], reads, writes, pass);
  }

  #addReduction({ kernel, reads: given, writes }: ReduceStage): void {
    const { tile, shape } = this.#geometry;
    const addSlot = (like: number, isReduced: boolean) =>
      this.#slots.push({ ...this.#slots[like], isReduced }) - 1;
    // A line must be evenly spaced.
    const reads = given.map((slot) => {
      if (this.#loopsOver(this.#along, [slot]).length <= 1) return slot;
      const copy = addSlot(slot, false);
      this.#addCopy(slot, copy);
      return copy;
    });
    for (const slot of writes) this.#place(slot);
    const [line = []] = this.#loopsOver(this.#along, reads);
    const totals = writes[writes.length - 1];
    const isScan = kernel.template === "scan";
    const carries = isScan && lengthOf(this.#along, tile) < lengthOf(this.#along, shape);
    const items = this.#placementsOf(reads);
    if (isScan) reads.push(carries ? addSlot(totals, true) : totals);
    if (carries) this.#place(reads[1], true);

    const loops = this.#loopsOver(
      this.#order.filter((axis) => this.#kept.includes(axis)),
      [...reads, ...writes],
    );
    const costOf = (loop: Loop) => costAlong(loop, tile, items, 2, 4);
    const lanes = cheapest(loops, costOf);
    if (this.#isInOrder || costOf(lanes) < costOf(line)) {
      const isStrided = this.#placementsOf([...reads, ...writes]).some(
        (slot) => spacingOf(lanes, slot) === "strided",
      );
      const isWide = this.#isInOrder && !isScan && !isStrided && lengthOf(lanes, tile) >= 4 * WIDE_PASS;
      const across = this.#isInOrder ? "inOrder" : "tree";
      this.#addCall(
        kernel,
        [...rowsOf(loops, lanes), line, lanes],
        reads,
        writes,
        isWide ? WIDE_PASS : 4,
        across,
      );
    } else this.#addCall(kernel, [...rowsOf(loops, line), line], reads, writes, 4);
    if (carries) this.#addCopy(totals, reads[1]);
  }

  #addCall(
    kernel: Chain | ReduceStage["kernel"],
    loops: readonly Loop[],
    reads: readonly number[],
    writes: readonly number[],
    pass: number,
    across?: Nest["across"],
  ): void {
    const { tile, program } = this.#geometry;
    const { lists } = this;
    const lanes = loops[loops.length - 1];
    // Spare lanes would be written over the next row.
    const overruns = lengthOf(lanes, tile) < pass && loops.slice(0, -1).some((loop) => loop.length > 0);
    const list = lists.length;
    lists.push(...loops.map((loop) => lengthOf(loop, tile)));
    const spacings = [...reads, ...writes].map((slot, i) => {
      const placement = this.#placements[slot];
      const isTable = slot < program.inputCount && slot >= program.inputCount - program.tableCount;
      if (!isTable) this.mentions[slot]?.push({ at: lists.length, loops });
      const strides = loops.map((loop) => strideOf(loop, placement.strides) * placement.itemSize);
      lists.push(
        this.addresses[slot] ?? 0,
        ...(isTable ? strides.with(0, this.#geometry.strides[slot][0]) : strides),
      );
      const spacing = spacingOf(lanes, placement);
      return spacing === "dense" && overruns && i >= reads.length ? "strided" : spacing;
    });
    const module = moduleFor(kernel, { depth: loops.length, spacings, across, lines: across && pass });
    const first = kernel.template === "reduce" ? (this.#geometry.reduced?.first ?? 0) : 0;
    this.calls.push({ module, template: kernel.template, loops, list, first });
  }
}
