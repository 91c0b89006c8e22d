// The loops around a kernel on tiles, which follow each operand's strides. The last axis runs along the lanes of the
// registers. No loop has a scalar tail, so the last items cannot be treated differently.

import { dtypeInfo, type NumericDType } from "@ndkit/primitives";
import { memoryFormat, partsOf, type Term, termOf } from "../language/term.ts";
import { range } from "../range.ts";
import { access, type Code, int, intAt, least, minus, plus, simd, times } from "./encoding.ts";
import { KernelBuilder } from "./expression.ts";
import * as op from "./instructions.ts";
import { vectorOpcodes } from "./opcodes.ts";
import { pack, type Quad, unpack } from "./quads.ts";

/** Where the last axis is shorter than one pass, a dense operand is read or written this many items from its start. */
export const WASM_TILE_PADDING = 16;

/** How an operand lies along the last axis: one item for all, its items side by side, or any other way. */
export type Spacing = "uniform" | "dense" | "strided";

/** What a kernel on tiles is compiled for. Its lengths, addresses and strides come when it is run. */
export interface Nest {
  /** How many axes it loops over. */
  readonly depth: number;
  /** For the inputs, then the outputs. No output may overlap another operand. */
  readonly spacings: readonly Spacing[];
  /**
   * A reduce or scan kernel works along the last axis but one, in the template's tree or else one by one. Otherwise a
   * reduce kernel works along the last axis, in the tree.
   */
  readonly across?: "tree" | "inOrder" | undefined;
  /** The lines that a reduce kernel takes at once, one by one. It is 4, or may be 16 if no operand is strided. */
  readonly lines?: number | undefined;
}

/** The address of each operand. */
export type Addresses = readonly Code[];

export class NestBuilder extends KernelBuilder {
  /** The position of the first item, for a map's index or along a reduced axis. */
  readonly first = this.parameters[1];
  /** The length of the last axis. */
  readonly count: Code;
  /** The items in a quad. */
  readonly width: number;
  readonly #dtypes: readonly NumericDType[];
  readonly #nest: Nest;
  /** For a strided operand, how far each lane's item lies from the first. Spare lanes repeat the last item. */
  readonly #laneOffsets: Code[][];

  constructor(dtypes: readonly NumericDType[], nest: Nest, hasByteLanes = false) {
    super(2, hasByteLanes);
    this.#dtypes = dtypes;
    this.#nest = nest;
    this.width = hasByteLanes ? 16 : 4;
    this.count = this.integer(this.length(nest.depth - 1)).get;
    const offsetOf = (operand: number, lane: number) =>
      this.integer(times(least(int(lane), minus(this.count, int(1))), this.stride(operand, nest.depth - 1)))
        .get;
    this.#laneOffsets = nest.spacings.map((spacing, operand) =>
      spacing === "strided" ? range(this.width).map((lane) => (lane ? offsetOf(operand, lane) : int(0))) : [],
    );
  }

  length(axis: number): Code {
    return intAt(this.parameters[0], 4 * axis);
  }

  address(operand: number): Code {
    return this.stride(operand, -1);
  }

  stride(operand: number, axis: number): Code {
    return intAt(this.parameters[0], 4 * ((operand + 1) * (this.#nest.depth + 1) + axis));
  }

  /** Loops over the first `depth` axes. */
  eachRow(depth: number, body: (row: Addresses) => void): void {
    const descend = (axis: number, addresses: Addresses): void => {
      const row = addresses.map((address) => this.integer(address));
      const current = row.map(({ get }) => get);
      if (axis === depth) {
        body(current);
        return;
      }
      this.loop(int(0), this.length(axis), 1, () => {
        descend(axis + 1, current);
        this.emit(row.map(({ get, set }, operand) => set(plus(get, this.stride(operand, axis)))));
      });
    };
    descend(
      0,
      this.#dtypes.map((_, operand) => this.address(operand)),
    );
  }

  /** The address of an operand's item at `index` along the last axis. */
  along(operand: number, row: Addresses, index: Code): Code {
    const { spacings, depth } = this.#nest;
    if (spacings[operand] === "uniform") return row[operand];
    const isDense = spacings[operand] === "dense";
    const step = isDense ? int(dtypeInfo[this.#dtypes[operand]].itemSize) : this.stride(operand, depth - 1);
    return plus(row[operand], times(index, step));
  }

  /** Reads the quad of items that begins at `address`. */
  load(operand: number, address: Code, spacing?: Spacing): Term {
    const { type, parts } = memoryFormat(this.#dtypes[operand]);
    const bytes = this.readBytes(operand, address, spacing);
    const quads = this.hasByteLanes ? [bytes] : unpack(type, parts, bytes);
    if (type === "bool") return this.input("uint8", quads[0]).notEqual(0);
    return termOf(quads.map((quad) => this.input(type, quad)));
  }

  /** Writes a quad of items from `address` on, or only the first to a uniform operand. */
  store(operand: number, address: Code, term: Term): void {
    const { type } = memoryFormat(this.#dtypes[operand]);
    const quads = partsOf(term).map((part) => this.quadOf(part));
    const bytes = this.hasByteLanes ? quads[0] : pack(type, quads);
    this.writeBytes(
      operand,
      address,
      type === "bool" ? [simd(vectorOpcodes.and.i8, bytes[0], this.constant("i8", 1))] : bytes,
    );
  }

  /** The registers that hold a quad's items side by side, as they are in memory. */
  readBytes(operand: number, address: Code, spacing = this.#nest.spacings[operand]): Quad {
    const { itemSize } = dtypeInfo[this.#dtypes[operand]];
    const perRegister = Math.min(this.width, 16 / itemSize);
    const at = this.integer(address).get;
    return range(this.width / perRegister).map((register) => {
      if (spacing === "dense") return access(op.load, 16 * register, at);
      const itemAt = (lane: number) =>
        spacing === "uniform" ? at : plus(at, this.#laneOffsets[operand][register * perRegister + lane]);
      let lanes = access(itemSize === 16 ? op.load : op.loadSplat(itemSize), 0, itemAt(0));
      for (let lane = 1; lane < perRegister && spacing === "strided"; lane++)
        lanes = [access(op.loadLane(itemSize), 0, itemAt(lane), lanes), lane];
      return lanes;
    });
  }

  writeBytes(operand: number, address: Code, bytes: Quad): void {
    const spacing = this.#nest.spacings[operand];
    const { itemSize } = dtypeInfo[this.#dtypes[operand]];
    const registers = bytes.map((register) => this.vector(register).get);
    const at = this.integer(address).get;
    const write = (size: number, place: Code, start: number, offset = 0) =>
      size === 16
        ? access(op.store, offset, place, registers[start / 16])
        : [access(op.storeLane(size), 0, place, registers[start >> 4]), (start % 16) / size];
    if (spacing === "uniform") this.emit(write(itemSize, at, 0));
    else if (spacing === "dense")
      this.emit(registers.map((_, r) => write(Math.min(16, this.width * itemSize), at, 16 * r, 16 * r)));
    else {
      // Backwards, so that the last item is written over any spare lanes.
      const writes = this.#laneOffsets[operand].map((offset, lane) =>
        write(itemSize, plus(at, offset), lane * itemSize),
      );
      this.emit(writes.reverse());
    }
  }
}
