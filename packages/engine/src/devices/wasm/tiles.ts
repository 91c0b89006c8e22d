// Runs a program on WebAssembly: each tile is brought within reach of the kernels, worked on, and copied out.
import { WASM_FAILURE_ADDRESS } from "@ndkit/kernels";
import { type Dims, rowMajorStrides, sameShape, sizeOf } from "@ndkit/shape";
import { noteGarbage } from "../../memory/pool.ts";
import { registerWords } from "../../memory/typed-arrays.ts";
import type { Frame, Job, JobOperand, TileGeometry } from "../device.ts";
import { GARBAGE_PER_RUN, type IsDue, never, pieceTimer } from "../host-job.ts";
import { TileWalk } from "../tile-walk.ts";
import { copyRun, wordFormat } from "../words.ts";
import { forget } from "./arena.ts";
import { Inputs, positionOf, type Tiled } from "./inputs.ts";
import { lengthOf } from "./nests.ts";
import { Port } from "./port.ts";
import { Schedule } from "./schedule.ts";
import { getScratch, type Scratch } from "./scratch.ts";

/** A tile grows until its runs are this long, or its slots take this much. */
const LONG_RUN_BYTES = 1024;
const MAX_TILE_BYTES = 2 ** 20;

/** A scan moves fastest along its middle axis, so that each tile finds the totals of the one before. */
const SCAN_ORDER = [0, 2, 1];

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

export class TileJob implements Job {
  readonly #geometry: TileGeometry;
  readonly #schedule: Schedule;
  readonly #lists: Int32Array;
  readonly #inputs: Inputs;
  readonly #outputs: Tiled[];
  /** How far a tile's first item lies from that of the one before, among the positions that kernels are told. */
  readonly #positionSteps: Dims;
  readonly #order: readonly number[] | undefined;

  constructor(given: TileGeometry) {
    const [geometry, ports] = withLongRuns(given);
    const { program, shape, tile, reduced, strides } = geometry;
    const schedule = new Schedule(geometry, ports);
    const tiled = ports.flatMap((port, slot) => {
      const movesOnce = (axis: number) => program.slots[slot].isReduced && isAlong(axis, reduced);
      return port
        ? { slot, port, steps: strides[slot].map((own, axis) => own * (movesOnce(axis) ? 1 : tile[axis])) }
        : [];
    });
    const firstOutput = program.inputCount - program.tableCount;
    this.#geometry = geometry;
    this.#schedule = schedule;
    this.#inputs = new Inputs(tiled.slice(0, firstOutput), schedule, sameShape(shape, tile));
    this.#outputs = tiled.slice(firstOutput);
    this.#lists = Int32Array.from(schedule.lists);

    const { from = 0, to = 1 } = reduced ?? {};
    const positions = rowMajorStrides(shape.slice(from, to));
    this.#positionSteps = tile.slice(0, to).map((length, axis) => length * (positions[axis - from] ?? 0));
    this.#order = schedule.calls.some(({ template }) => template === "scan") ? SCAN_ORDER : undefined;
  }

  run(frame: Frame, operands: readonly JobOperand[]): boolean {
    const scratch = this.#begin(frame, operands);
    if (this.#inputs.areSmall) {
      this.#writeLists(scratch);
      this.#inputs.copyAll(scratch, frame, operands);
      this.#call(scratch, 0);
      this.#copyOut(scratch, frame, operands);
    } else {
      this.#inputs.noteReads(scratch, frame, operands, this.#geometry);
      this.#runTiles(scratch, frame, operands, this.#newWalk(), never);
    }
    return this.#end(scratch, frame, operands);
  }

  /** It fills no place in the arena, which would take longer than a piece. */
  *runInPieces(frame: Frame, operands: readonly JobOperand[]): Generator<void, boolean> {
    if (this.#inputs.areSmall) return this.run(frame, operands);
    const scratch = this.#begin(frame, operands);
    const [walk, isDue] = [this.#newWalk(), pieceTimer()];
    while (this.#runTiles(scratch, frame, operands, walk, isDue))
      yield* scratch.pause(this.#schedule.regions.bytes);
    return this.#end(scratch, frame, operands);
  }

  #newWalk(): TileWalk {
    return new TileWalk(this.#geometry.shape, this.#geometry.tile, this.#order);
  }

  #begin(frame: Frame, operands: readonly JobOperand[]): Scratch {
    const { inputCount, tableCount } = this.#geometry.program;
    const scratch = getScratch(this.#schedule.regions.bytes);
    scratch.words.int32[WASM_FAILURE_ADDRESS / 4] = 0;
    for (let slot = inputCount - tableCount; slot < inputCount; slot++)
      this.#copyTable(scratch, frame, operands[slot], slot);
    return scratch;
  }

  #copyTable({ words }: Scratch, frame: Frame, operand: JobOperand, slot: number): void {
    const { program, strides } = this.#geometry;
    const { dtype, itemSize } = program.slots[slot];
    const { word, perItem } = wordFormat(dtype);
    const to = (this.#schedule.addresses[slot] / itemSize) * perItem;
    const from = positionOf(operand, frame, itemSize) * perItem;
    copyRun(words[word], to, frame[operand.slot].storage.peek(word), from, strides[slot][0] * perItem);
  }

  #end(scratch: Scratch, frame: Frame, operands: readonly JobOperand[]): boolean {
    for (let i = 0; i < this.#outputs.length; i++)
      forget(frame[operands[this.#outputs[i].slot].slot].storage);
    return scratch.words.int32[WASM_FAILURE_ADDRESS / 4] === 0;
  }

  #writeLists({ words }: Scratch): void {
    words.int32.set(this.#lists, this.#schedule.listsAddress / 4);
  }

  /** Runs tiles from where `walk` is. Gives true if it has stopped for a pause, and not at the end. */
  #runTiles(
    scratch: Scratch,
    frame: Frame,
    operands: readonly JobOperand[],
    walk: TileWalk,
    isDue: IsDue,
  ): boolean {
    // During a pause, this job may have been run on other arrays, and the arena may have changed.
    this.#writeLists(scratch);
    this.#inputs.bind(scratch, frame, operands);
    for (let wasFull = true; ; ) {
      const isFull = sameShape(walk.lengths, this.#geometry.tile);
      const lengths = isFull ? undefined : walk.lengths;
      if (!isFull || !wasFull) this.#writeLengths(scratch, walk.lengths);
      this.#inputs.fetch(scratch, frame, operands, walk, lengths);
      this.#call(scratch, walk.offset(this.#positionSteps));
      this.#copyOut(scratch, frame, operands, walk, lengths);
      if (!walk.advance()) return false;
      if (isDue()) return true;
      wasFull = isFull;
    }
  }

  #writeLengths({ words }: Scratch, lengths: Dims): void {
    const { calls, listsAddress } = this.#schedule;
    for (const { loops, list } of calls)
      for (let l = 0; l < loops.length; l++)
        words.int32[listsAddress / 4 + list + l] = lengthOf(loops[l], lengths);
  }

  #call(scratch: Scratch, position: number): void {
    const { calls, listsAddress } = this.#schedule;
    for (let i = 0; i < calls.length; i++) {
      const { module, template, list, first } = calls[i];
      // A scan asks only whether this is 0, which it must not wrap around to.
      scratch.instantiate(module)(
        listsAddress + 4 * list,
        template === "scan" ? Math.sign(position) : first + position,
      );
    }
  }

  #copyOut(
    { words }: Scratch,
    frame: Frame,
    operands: readonly JobOperand[],
    walk?: TileWalk,
    lengths?: Dims,
  ): void {
    for (let i = 0; i < this.#outputs.length; i++) {
      const { slot, port, steps } = this.#outputs[i];
      const { storage } = frame[operands[slot].slot];
      const position = positionOf(operands[slot], frame, port.itemSize) + (walk?.offset(steps) ?? 0);
      const place = this.#schedule.addresses[slot] / port.itemSize;
      port.move(true, storage.peek(port.word), position, words[port.word], place, lengths);
      if (storage.buffer !== undefined) continue;
      storage.low = registerWords[0];
      storage.high = registerWords[1];
      noteGarbage(GARBAGE_PER_RUN);
    }
  }
}
