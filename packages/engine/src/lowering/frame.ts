// Gives each array of a plan its place in the frame, and each temporary its lifetime.
import { limits } from "@ndkit/kernels";
import { roundUp } from "@ndkit/primitives/internal";
import { type Descriptor, describeDense } from "../descriptor.ts";
import type { Device, Job, JobOperand } from "../devices/device.ts";
import { MAX_PIECE_BYTES } from "../memory/slabs.ts";
import { Storage } from "../memory/storage.ts";
import type { Views } from "../op.ts";
import type { Launch } from "../operation.ts";
import { onDevice } from "../placement.ts";
import { Placeholder } from "../trace.ts";
import { View } from "../view.ts";

/** Memory that a plan allocates, and its slot in the frame. */
export interface Allocation {
  readonly slot: number;
  /** That of the view which goes into the slot. */
  readonly descriptor: Descriptor;
  /** In bytes, or in items of text. */
  readonly length: number;
  readonly isZeroed: boolean;
}

export interface Step {
  readonly job: Job;
  readonly operands: readonly JobOperand[];
  /** The temporaries that it is the first to use, and the slots of those that it is the last to use. */
  readonly allocates: Allocation[];
  readonly frees: number[];
}

/** A view that a plan gives: so many bytes past the start of one in the frame. */
export type Result = Omit<JobOperand, "isWritten">;

/** The frame holds the inputs, then the constants, then what the plan allocates. */
export interface FrameLayout {
  readonly size: number;
  readonly inputCount: number;
  readonly constants: readonly View[];
  /** The last constant, if it holds small temporaries, and how much of it they take. */
  readonly arena: { readonly slot: number; readonly bytes: number } | undefined;
  readonly outputs: readonly Allocation[];
  readonly steps: readonly Step[];
  readonly results: Result | Result[];
}

const ARENA_BYTES = 64 * 1024;

let arena: View | undefined;

/** Small temporaries lie at fixed places in this. Plans can share it, since none runs in the middle of another. */
function getArena(): View {
  arena ??= new View(
    describeDense("uint8", [ARENA_BYTES]),
    Storage.reserved(new ArrayBuffer(ARENA_BYTES), 0, ARENA_BYTES),
    0,
  );
  return arena;
}

/** @param device That of the jobs, unless they use the host's memory. */
export function layOutFrame(
  inputCount: number,
  launches: readonly Launch[],
  given: Views,
  device?: Device,
): FrameLayout {
  /** Each storage's slot, and how far it lies past the view there. */
  const places = new Map<Storage, { slot: number; base: number }>();
  const lastUses = new Map<Storage, number>();
  const constants: View[] = [];
  let size = inputCount;
  for (const [step, { views }] of launches.entries()) {
    for (const { descriptor, storage } of views) {
      lastUses.set(storage, step);
      const { home } = storage as Placeholder;
      if (home)
        places.set(storage, {
          slot: (home.storage as Placeholder).input,
          base: home.offset * home.descriptor.unit,
        });
      if (storage instanceof Placeholder || places.has(storage)) continue;
      constants.push(new View(descriptor, device ? onDevice(storage, device) : storage, 0));
      places.set(storage, { slot: size++, base: 0 });
    }
  }
  const hasArena = launches.length > 1 && device === undefined;
  const arenaSlot = hasArena ? size++ : -1;
  if (hasArena) constants.push(getArena());
  let arenaUsed = 0;

  const isPlaced = (storage: Storage) => places.has(storage) || (storage as Placeholder).input >= 0;
  const locate = ({ descriptor, storage, offset }: View): Result => {
    const { slot, base } = places.get(storage) ?? { slot: (storage as Placeholder).input, base: 0 };
    return { descriptor, slot, byteOffset: base + offset * descriptor.unit };
  };
  const allocationOf = (storage: Placeholder, descriptor: Descriptor): Allocation => {
    places.set(storage, { slot: size, base: 0 });
    return { slot: size++, descriptor, length: storage.byteLength, isZeroed: storage.isZeroed };
  };

  const outputs: Allocation[] = [];
  const placeResult = (view: View) => {
    if (!isPlaced(view.storage)) outputs.push(allocationOf(view.storage as Placeholder, view.descriptor));
    return locate(view);
  };
  const results = given instanceof View ? placeResult(given) : given.map(placeResult);

  const frees = launches.map((): number[] => []);
  const steps = launches.map(({ job, views, written }, step): Step => {
    const allocates: Allocation[] = [];
    for (const { storage } of views) {
      if (isPlaced(storage)) continue;
      const { byteLength, descriptor, isZeroed } = storage as Placeholder;
      const isPlain = hasArena && !descriptor.isText && !isZeroed;
      if (isPlain && byteLength <= MAX_PIECE_BYTES && arenaUsed + byteLength <= ARENA_BYTES) {
        places.set(storage, { slot: arenaSlot, base: arenaUsed });
        arenaUsed += roundUp(byteLength, limits.CACHE_LINE);
      } else {
        frees[lastUses.get(storage) as number].push(size);
        allocates.push(allocationOf(storage as Placeholder, descriptor));
      }
    }
    const operands = views.map((view) => {
      const { descriptor, slot, byteOffset } = locate(view);
      return { descriptor, slot, byteOffset, isWritten: written.includes(view) };
    });
    return { job, operands, allocates, frees: frees[step] };
  });
  const used = hasArena ? { slot: arenaSlot, bytes: arenaUsed } : undefined;
  return { size, inputCount, constants, arena: used, outputs, steps, results };
}
