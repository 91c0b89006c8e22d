// Runs a program on WebAssembly: each tile is copied into the scratch, worked on, and copied out.
import { WASM_FAILURE_ADDRESS } from "@ndkit/kernels";
import { type Dims, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import { noteGarbage } from "../../memory/pool.ts";
import type { Storage } from "../../memory/storage.ts";
import { registerWords } from "../../memory/typed-arrays.ts";
import type { Frame, Job, Operand, TileGeometry } from "../device.ts";
import { GARBAGE_PER_RUN, type IsDue, never, pieceTimer } from "../host-job.ts";
import { TileWalk } from "../tile-walk.ts";
import { copyRun, wordFormat } from "../words.ts";
import { forget, MIN_RESIDENT_BYTES, noteRead, residence } from "./arena.ts";
import { lengthOf, strideOf } from "./nests.ts";
import { Port } from "./port.ts";
import { canReside, regionBytes, Schedule } from "./schedule.ts";
import { getScratch, type Scratch } from "./scratch.ts";

/** A tile grows until its runs are this long, or its slots take this much. */
const LONG_RUN_BYTES = 1024;
const MAX_TILE_BYTES = 2 ** 20;

/** A scan moves fastest along its middle axis, so that each tile finds the totals of the one before. */
const SCAN_ORDER = [0, 2, 1];

/** An operand, and what is known of it while a job runs. It holds no array, which a cached plan would keep alive. */
class Binding {
  readonly slot: number;
  readonly port: Port;
  /** How far its items lie from those of the tile before, along each axis. */
  readonly steps: Dims;
  /** The first item's position in its storage. */
  position = 0;
  /** Where that storage lies in the arena, or 0. */
  residence = 0;
  /** The input that copies this one's items in, along with its own and those of other shifted views. */
  leader: Binding = this;
  /** For a leader: the least and greatest positions among those, and where the least lies in the scratch. */
  least = 0;
  greatest = 0;
  place = 0;
  /** The offset of the full tile that is in the scratch, so that a broadcast one is copied in only once. */
  held = Number.NaN;

  constructor(slot: number, port: Port, steps: Dims) {
    this.slot = slot;
    this.port = port;
    this.steps = steps;
  }
}

function portsOf({ program, strides, reduced, tile }: TileGeometry): (Port | undefined)[] {
  const { inputCount, tableCount, slots } = program;
  return strides.map((own, slot) => {
    if (slot < inputCount && slot >= inputCount - tableCount) return undefined;
    const { dtype, isReduced } = slots[slot];
    const within = own.map((stride, axis) => (isReduced && isAlong(axis, reduced) ? 0 : stride));
    return new Port(dtype, within, tile, slot >= inputCount);
  });
}

function isAlong(axis: number, reduced: TileGeometry["reduced"]): boolean {
  return reduced !== undefined && axis >= reduced.from && axis < reduced.to;
}

/** Each run costs a call, so a tile that cuts an operand into short ones is widened. No result depends on that. */
function withLongRuns(geometry: TileGeometry): [TileGeometry, (Port | undefined)[]] {
  const { program, shape, tile, reduced } = geometry;
  const ports = portsOf(geometry);
  const wholeSlots = program.slots.slice(0, ports.length).filter(({ isReduced }) => !isReduced);
  const bytes =
    sizeOf(tile) * wholeSlots.reduce((total, { itemSize }) => total + itemSize, program.steps.length - 1);
  for (const port of ports) {
    const axis = port?.runAxes.at(-1) as number;
    const isShort =
      port !== undefined && port.rowAxes.length > 0 && port.runItems * port.itemSize < LONG_RUN_BYTES;
    if (isShort && tile[axis] < shape[axis] && !isAlong(axis, reduced) && 2 * bytes <= MAX_TILE_BYTES)
      return withLongRuns({ ...geometry, tile: tile.with(axis, Math.min(2 * tile[axis], shape[axis])) });
  }
  return [geometry, ports];
}

function positionOf({ slot, byteOffset }: Operand, frame: Frame, itemSize: number): number {
  const { offset, descriptor } = frame[slot];
  return (offset * descriptor.unit + byteOffset) / itemSize;
}

export class TileJob implements Job {
  readonly #geometry: TileGeometry;
  readonly #schedule: Schedule;
  readonly #lists: Int32Array;
  readonly #listsAddress: number;
  readonly #inputs: Binding[] = [];
  readonly #outputs: Binding[] = [];
  /** The inputs that could be shifted views of one array, and the region that each such family shares. */
  readonly #families: { readonly members: Binding[]; readonly address: number }[];
  /** How far a tile's first item lies from that of the one before, among the positions that kernels are told. */
  readonly #positionSteps: Dims;
  readonly #order: readonly number[] | undefined;
  /** That of a job with just one tile, which never moves. */
  readonly #onlyWalk: TileWalk | undefined;

  constructor(given: TileGeometry) {
    const [geometry, ports] = withLongRuns(given);
    const { program, shape, tile, reduced, strides } = geometry;
    this.#geometry = geometry;
    this.#schedule = new Schedule(geometry, ports);
    const { regions, lists, calls } = this.#schedule;
    this.#lists = Int32Array.from(lists);
    this.#listsAddress = regions.add(this.#lists.byteLength);

    const families = new Map<unknown, Binding[]>();
    for (const [slot, port] of ports.entries()) {
      if (port === undefined) continue;
      const { isReduced } = program.slots[slot];
      const steps = strides[slot].map(
        (stride, axis) => stride * (isReduced && isAlong(axis, reduced) ? 1 : tile[axis]),
      );
      const binding = new Binding(slot, port, steps);
      (slot < program.inputCount ? this.#inputs : this.#outputs).push(binding);
      if (slot >= program.inputCount) continue;
      const key = port.rowAxes.length > 0 ? slot : `${port.itemSize} ${port.strides} ${steps}`;
      families.set(key, [...(families.get(key) ?? []), binding]);
    }
    this.#families = Array.from(families.values(), (members) => {
      const { items, itemSize } = members[0].port;
      return { members, address: regions.add(members.length * regionBytes(items, itemSize)) };
    });

    const { from = 0, to = 1 } = reduced ?? {};
    const positions = rowMajorStrides(shape.slice(from, to));
    this.#positionSteps = tile.slice(0, to).map((length, axis) => length * (positions[axis - from] ?? 0));
    this.#order = calls.some(({ template }) => template === "scan") ? SCAN_ORDER : undefined;
    this.#onlyWalk = sameShape(shape, tile) ? new TileWalk(shape, tile) : undefined;
  }

  run(frame: Frame, operands: readonly Operand[]): boolean {
    const scratch = this.#begin(frame, operands);
    this.#noteReads(scratch, frame, operands);
    this.#runTiles(scratch, frame, operands, this.#onlyWalk ?? this.#newWalk(), never);
    return this.#end(scratch, frame, operands);
  }

  /** It fills no place in the arena, which would take longer than a piece. */
  *runInPieces(frame: Frame, operands: readonly Operand[]): Generator<void, boolean> {
    const scratch = this.#begin(frame, operands);
    const [walk, isDue] = [this.#newWalk(), pieceTimer()];
    while (this.#runTiles(scratch, frame, operands, walk, isDue))
      yield* scratch.pause(this.#schedule.regions.bytes);
    return this.#end(scratch, frame, operands);
  }

  #newWalk(): TileWalk {
    return new TileWalk(this.#geometry.shape, this.#geometry.tile, this.#order);
  }

  #begin(frame: Frame, operands: readonly Operand[]): Scratch {
    const { program, strides } = this.#geometry;
    const scratch = getScratch(this.#schedule.regions.bytes);
    scratch.words.int32[WASM_FAILURE_ADDRESS / 4] = 0;
    for (let slot = program.inputCount - program.tableCount; slot < program.inputCount; slot++) {
      const { dtype, itemSize } = program.slots[slot];
      const { word, perItem } = wordFormat(dtype);
      const to = (this.#schedule.addresses[slot] / itemSize) * perItem;
      const from = positionOf(operands[slot], frame, itemSize) * perItem;
      copyRun(
        scratch.words[word],
        to,
        frame[operands[slot].slot].storage.peek(word),
        from,
        strides[slot][0] * perItem,
      );
    }
    return scratch;
  }

  #end(scratch: Scratch, frame: Frame, operands: readonly Operand[]): boolean {
    for (let i = 0; i < this.#outputs.length; i++)
      forget(frame[operands[this.#outputs[i].slot].slot].storage);
    return scratch.words.int32[WASM_FAILURE_ADDRESS / 4] === 0;
  }

  #noteReads(scratch: Scratch, frame: Frame, operands: readonly Operand[]): void {
    const inputs = this.#inputs;
    for (let i = 0; i < inputs.length; i++) {
      const { slot, port } = inputs[i];
      const { storage } = frame[operands[slot].slot];
      if (
        storage.byteLength < MIN_RESIDENT_BYTES ||
        !canReside(port) ||
        !isFirstUse(storage, slot, frame, operands)
      )
        continue;
      noteRead(storage, port.bytesIn(this.#geometry.shape), port.word, scratch);
    }
  }

  /** Finds each input in the arena, or else gives it a place in the scratch, and tells the kernels. */
  #bind(scratch: Scratch, frame: Frame, operands: readonly Operand[]): void {
    const { mentions } = this.#schedule;
    const { int32 } = scratch.words;
    const lists = this.#listsAddress / 4;
    copyRun(int32, lists, this.#lists, 0, this.#lists.length);
    for (let f = 0; f < this.#families.length; f++) {
      const { members, address } = this.#families[f];
      const { itemSize, items, lead } = members[0].port;
      for (let i = 0; i < members.length; i++) {
        const input = members[i];
        const { storage } = frame[operands[input.slot].slot];
        const position = positionOf(operands[input.slot], frame, itemSize);
        input.position = input.least = input.greatest = position;
        input.leader = input;
        input.held = Number.NaN;
        input.residence = canReside(input.port) ? residence(storage, scratch) : 0;
        for (let j = 0; j < i && input.leader === input && input.residence === 0; j++) {
          const other = members[j];
          const isNear = position >= other.least - items && position <= other.greatest + items;
          if (other.leader !== other || !isNear || frame[operands[other.slot].slot].storage !== storage)
            continue;
          input.leader = other;
          other.least = Math.min(other.least, position);
          other.greatest = Math.max(other.greatest, position);
        }
      }
      let free = address / itemSize;
      for (let i = 0; i < members.length; i++) {
        const input = members[i];
        const { leader } = input;
        if (leader === input) {
          input.place = free + lead;
          free += regionBytes(items + input.greatest - input.least, itemSize) / itemSize;
        }
        const own = mentions[input.slot];
        for (let m = 0; m < own.length; m++) {
          const { at, loops } = own[m];
          int32[lists + at] = (leader.place + input.position - leader.least) * itemSize;
          if (input.residence === 0) continue;
          for (let l = 0; l < loops.length; l++)
            int32[lists + at + 1 + l] = strideOf(loops[l], input.port.strides) * itemSize;
        }
      }
    }
  }

  /** Runs tiles from where `walk` is. Gives true if it has stopped for a pause, and not at the end. */
  #runTiles(
    scratch: Scratch,
    frame: Frame,
    operands: readonly Operand[],
    walk: TileWalk,
    isDue: IsDue,
  ): boolean {
    this.#bind(scratch, frame, operands);
    for (let wasFull = true; ; ) {
      const isFull = walk === this.#onlyWalk || sameShape(walk.lengths, this.#geometry.tile);
      this.#copyIn(scratch, frame, operands, walk, isFull);
      this.#call(scratch, walk, !isFull || !wasFull);
      this.#copyOut(scratch, frame, operands, walk);
      if (walk === this.#onlyWalk || !walk.advance()) return false;
      if (isDue()) return true;
      wasFull = isFull;
    }
  }

  #copyIn(
    { words }: Scratch,
    frame: Frame,
    operands: readonly Operand[],
    walk: TileWalk,
    isFull: boolean,
  ): void {
    for (let i = 0; i < this.#inputs.length; i++) {
      const input = this.#inputs[i];
      const { slot, port } = input;
      const offset = walk.offset(input.steps);
      if (input.residence !== 0) {
        const own = this.#schedule.mentions[slot];
        const address = input.residence + (input.position + offset) * port.itemSize;
        for (let m = 0; m < own.length; m++) words.int32[this.#listsAddress / 4 + own[m].at] = address;
      } else if (input.leader === input && input.held !== offset) {
        const array = frame[operands[slot].slot].storage.peek(port.word);
        const { least, greatest, place } = input;
        port.move(false, array, least + offset, words[port.word], place, walk.lengths, greatest - least);
        input.held = isFull ? offset : Number.NaN;
      }
    }
  }

  #call(scratch: Scratch, walk: TileWalk, hasNewLengths: boolean): void {
    const { calls } = this.#schedule;
    const position = walk.offset(this.#positionSteps);
    for (let i = 0; i < calls.length; i++) {
      const { module, template, loops, list } = calls[i];
      const address = this.#listsAddress + 4 * list;
      for (let l = 0; hasNewLengths && l < loops.length; l++)
        scratch.words.int32[address / 4 + l] = lengthOf(loops[l], walk.lengths);
      // A scan asks only whether this is 0, which it must not wrap around to.
      const first = template === "scan" ? Math.sign(position) : position;
      scratch.instantiate(module)(
        address,
        template === "reduce" ? first + (this.#geometry.reduced?.first ?? 0) : first,
      );
    }
  }

  #copyOut({ words }: Scratch, frame: Frame, operands: readonly Operand[], walk: TileWalk): void {
    for (let i = 0; i < this.#outputs.length; i++) {
      const { slot, port, steps } = this.#outputs[i];
      const { storage } = frame[operands[slot].slot];
      const position = positionOf(operands[slot], frame, port.itemSize) + walk.offset(steps);
      const place = this.#schedule.addresses[slot] / port.itemSize;
      port.move(true, storage.peek(port.word), position, words[port.word], place, walk.lengths);
      if (storage.buffer !== undefined) continue;
      storage.low = registerWords[0];
      storage.high = registerWords[1];
      noteGarbage(GARBAGE_PER_RUN);
    }
  }
}

/** Whether no operand before `slot` lies in this storage, and none is written there. */
function isFirstUse(storage: Storage, slot: number, frame: Frame, operands: readonly Operand[]): boolean {
  return operands.every(
    (other, i) => (i >= slot && !other.isWritten) || frame[other.slot].storage !== storage,
  );
}
