// Brings each tile of a job's inputs within reach of its kernels. An input is read in the arena if it is there. Otherwise
// it is copied to the scratch, and shifted views of one array, as in a stencil, share their copy.
import type { Dims } from "@ndkit/shape";
import type { Storage } from "../../memory/storage.ts";
import type { Frame, JobOperand, TileGeometry } from "../device.ts";
import type { TileWalk } from "../tile-walk.ts";
import { ARENA_BYTES, MIN_RESIDENT_BYTES, noteRead, residence } from "./arena.ts";
import { strideOf } from "./nests.ts";
import type { Port } from "./port.ts";
import { type Mention, regionBytes, type Schedule } from "./schedule.ts";
import type { Scratch } from "./scratch.ts";

/** An operand that is cut into tiles. */
export interface Tiled {
  readonly slot: number;
  readonly port: Port;
  /** How far its items lie from those of the tile before, along each axis. */
  readonly steps: Dims;
}

/** That of an operand's first item in its storage. */
export function positionOf({ slot, byteOffset }: JobOperand, frame: Frame, itemSize: number): number {
  const { offset, descriptor } = frame[slot];
  return (offset * descriptor.unit + byteOffset) / itemSize;
}

/** What is known of an input while a job runs. It holds no array, which a cached plan would keep alive. */
class Input {
  readonly slot: number;
  readonly port: Port;
  readonly steps: Dims;
  readonly mentions: readonly Mention[];
  position = 0;
  /** Where its storage lies in the arena, or 0. */
  residence = 0;
  /** The input that copies this one's items in, along with its own. */
  leader: Input = this;
  /** For a leader: the least and greatest positions of those that it copies, and where the least lies in the scratch. */
  least = 0;
  greatest = 0;
  place = 0;
  /** The offset of the full tile that is in the scratch, so that a broadcast one is copied in only once. */
  held = Number.NaN;

  constructor({ slot, port, steps }: Tiled, mentions: readonly Mention[]) {
    this.slot = slot;
    this.port = port;
    this.steps = steps;
    this.mentions = mentions;
  }
}

/** Inputs that could be shifted views of one array, and the region that they share. */
interface Family {
  readonly members: readonly Input[];
  readonly address: number;
}

/** Whether no operand before `slot` lies in this storage, and none is written there. */
function isFirstUse(storage: Storage, slot: number, frame: Frame, operands: readonly JobOperand[]): boolean {
  return operands.every(
    (other, i) => (i >= slot && !other.isWritten) || frame[other.slot].storage !== storage,
  );
}

/** Gives each member its residence or its leader. */
function findLeaders(
  { members }: Family,
  scratch: Scratch,
  frame: Frame,
  operands: readonly JobOperand[],
): void {
  const { itemSize, items, canReside } = members[0].port;
  for (let i = 0; i < members.length; i++) {
    const input = members[i];
    const { storage } = frame[operands[input.slot].slot];
    const position = positionOf(operands[input.slot], frame, itemSize);
    input.position = input.least = input.greatest = position;
    input.leader = input;
    input.held = Number.NaN;
    input.residence = canReside ? residence(storage, scratch) : 0;
    for (let j = 0; j < i && input.leader === input && input.residence === 0; j++) {
      const other = members[j];
      // So a shared copy is never longer than the two would be.
      const isNear = position >= other.least - items && position <= other.greatest + items;
      if (other.leader !== other || !isNear || frame[operands[other.slot].slot].storage !== storage) continue;
      input.leader = other;
      other.least = Math.min(other.least, position);
      other.greatest = Math.max(other.greatest, position);
    }
  }
}

export class Inputs {
  /** If so, the job has one small tile, and only {@link copyAll} is needed. Each input then has a place of its own. */
  readonly areSmall: boolean;
  readonly #inputs: Input[];
  readonly #families: Family[];
  readonly #listsAt: number;

  constructor(
    tiled: readonly Tiled[],
    { regions, lists, listsAddress, mentions }: Schedule,
    isOneTile: boolean,
  ) {
    this.#inputs = tiled.map((input) => new Input(input, mentions[input.slot]));
    this.#listsAt = listsAddress / 4;
    this.areSmall = isOneTile && tiled.every(({ port }) => port.items * port.itemSize < MIN_RESIDENT_BYTES);
    const families = new Map<unknown, Input[]>();
    for (const input of this.#inputs) {
      const { port, steps } = input;
      const key = port.rowAxes.length > 0 ? input : `${port.itemSize} ${port.strides} ${steps}`;
      families.set(key, [...(families.get(key) ?? []), input]);
    }
    this.#families = Array.from(families.values(), (members) => {
      const address = regions.bytes;
      for (const input of members) {
        const { items, itemSize, lead } = input.port;
        input.place = regions.add(regionBytes(items, itemSize)) / itemSize + lead;
        for (const { at } of input.mentions) lists[at] = input.place * itemSize;
      }
      return { members, address };
    });
  }

  copyAll({ words }: Scratch, frame: Frame, operands: readonly JobOperand[]): void {
    for (let i = 0; i < this.#inputs.length; i++) {
      const { slot, port, place } = this.#inputs[i];
      const array = frame[operands[slot].slot].storage.peek(port.word);
      port.move(false, array, positionOf(operands[slot], frame, port.itemSize), words[port.word], place);
    }
  }

  /** Tells the arena of a run. */
  noteReads(
    scratch: Scratch,
    frame: Frame,
    operands: readonly JobOperand[],
    { shape, reduced }: TileGeometry,
  ): void {
    // A map on an array that no cache can hold waits for memory wherever it reads.
    const most = reduced === undefined ? ARENA_BYTES : Infinity;
    for (const { slot, port } of this.#inputs) {
      const { storage } = frame[operands[slot].slot];
      const suits = storage.byteLength >= MIN_RESIDENT_BYTES && storage.byteLength <= most && port.canReside;
      if (suits && isFirstUse(storage, slot, frame, operands))
        noteRead(storage, port.bytesIn(shape), port.word, scratch);
    }
  }

  /** Finds each input in the arena, or else gives it a place in the scratch, and tells the kernels. */
  bind(scratch: Scratch, frame: Frame, operands: readonly JobOperand[]): void {
    const { int32 } = scratch.words;
    for (const family of this.#families) {
      findLeaders(family, scratch, frame, operands);
      const { itemSize, items, lead, strides } = family.members[0].port;
      let free = family.address / itemSize;
      for (const input of family.members) {
        const { leader } = input;
        if (leader === input) {
          input.place = free + lead;
          free += regionBytes(items + input.greatest - input.least, itemSize) / itemSize;
        }
        for (const { at, loops } of input.mentions) {
          int32[this.#listsAt + at] = (leader.place + input.position - leader.least) * itemSize;
          for (let l = 0; input.residence !== 0 && l < loops.length; l++)
            int32[this.#listsAt + at + 1 + l] = strideOf(loops[l], strides) * itemSize;
        }
      }
    }
  }

  /** @param lengths Those of the tile that `walk` is at, unless it is a full one. */
  fetch(
    { words }: Scratch,
    frame: Frame,
    operands: readonly JobOperand[],
    walk: TileWalk,
    lengths?: Dims,
  ): void {
    for (let i = 0; i < this.#inputs.length; i++) {
      const input = this.#inputs[i];
      const { slot, port, mentions, least, greatest, place } = input;
      const offset = walk.offset(input.steps);
      if (input.residence !== 0) {
        const address = input.residence + (input.position + offset) * port.itemSize;
        for (let m = 0; m < mentions.length; m++) words.int32[this.#listsAt + mentions[m].at] = address;
      } else if (input.leader === input && input.held !== offset) {
        const array = frame[operands[slot].slot].storage.peek(port.word);
        port.move(false, array, least + offset, words[port.word], place, lengths, greatest - least);
        input.held = lengths === undefined ? offset : Number.NaN;
      }
    }
  }
}
