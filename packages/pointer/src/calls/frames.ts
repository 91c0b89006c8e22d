// Reads a callback's arguments from the registers that a trampoline has saved, and writes its result. The values are
// those that koffi would give and take.
import type { Addon } from "../addon.ts";
import { koffi, libc, POINTER_SIZE } from "../koffi.ts";
import { type ArgumentLocation, locate, type Part } from "./abi.ts";
import type { Marshal } from "./marshal.ts";
import type { Prototype } from "./prototypes.ts";

export interface FrameCodec {
  /** The size of a result that is returned through memory, or 0. */
  readonly resultBytes: number;
  /** Calls `relay` with the frame's arguments, and leaves its result in the frame. */
  answer(relay: (...args: unknown[]) => unknown): void;
}

function decoder(type: Marshal): (view: DataView, offset: number) => unknown {
  if (type.scalar !== undefined) return type.scalar.read;
  const native = type.native();
  if (native === "void *") return (view, offset) => view.getBigUint64(offset, true);
  return (view, offset) => koffi().decode(view, offset, native);
}

function encoder(type: Marshal): (view: DataView, offset: number, value: unknown) => void {
  const { scalar } = type;
  if (scalar === undefined)
    return (view, offset, value) => koffi().encode(view, offset, type.native(), value);
  // Some compilers count on a narrow integer having been extended to 32 bits.
  if (scalar.size < 4) return (view, offset, value) => view.setInt32(offset, Number(value), true);
  return (view, offset, value) => scalar.write(view, offset, value as number);
}

function copyBytes(target: DataView, to: number, source: DataView, from: number, size: number): void {
  for (let i = 0; i < size; i++) target.setUint8(to + i, source.getUint8(from + i));
}

export function frameCodec(frame: DataView, FRAME: Addon["FRAME"], { args, returns }: Prototype): FrameCodec {
  const argumentAt = ({ bank, register }: Part) => FRAME[bank] + register * POINTER_SIZE;
  const resultAt = ({ bank, register }: Part) =>
    (bank === "floats" ? FRAME.resultFloats : FRAME.resultIntegers) + register * POINTER_SIZE;

  function reader(type: Marshal, { at, isIndirect }: ArgumentLocation): () => unknown {
    const decode = decoder(type);
    if (typeof at !== "number" && at.length === 1 && !isIndirect) {
      const offset = argumentAt(at[0]);
      return () => decode(frame, offset);
    }
    const bytes = new DataView(new ArrayBuffer(type.size));
    const size = isIndirect ? POINTER_SIZE : type.size;
    return () => {
      if (typeof at === "number")
        libc().memmove(bytes, frame.getBigUint64(FRAME.stackArguments, true) + BigInt(at), size);
      else for (const part of at) copyBytes(bytes, part.offset, frame, argumentAt(part), part.size);
      if (isIndirect) libc().memmove(bytes, bytes.getBigUint64(0, true), type.size);
      return decode(bytes, 0);
    };
  }

  function writer(parts: Part[] | undefined): (value: unknown, memory: bigint) => void {
    if (parts?.length === 0) return () => {};
    const encode = encoder(returns);
    if (parts?.length === 1) {
      const offset = resultAt(parts[0]);
      return (value) => encode(frame, offset, value);
    }
    const bytes = new DataView(new ArrayBuffer(returns.size));
    return (value, memory) => {
      encode(bytes, 0, value);
      for (const part of parts ?? []) copyBytes(frame, resultAt(part), bytes, part.offset, part.size);
      if (parts !== undefined) return;
      libc().memmove(memory, bytes, returns.size);
      frame.setBigUint64(FRAME.resultIntegers, memory, true);
    };
  }

  const locations = locate(args, returns);
  const readers = args.map((type, i) => reader(type, locations.args[i]));
  const write = writer(locations.result);
  const resultBytes = locations.result === undefined ? returns.size : 0;
  return {
    resultBytes,
    answer(relay) {
      // All is read first, since `relay` may lead to other calls, which use the same frame.
      const memory = resultBytes > 0 ? frame.getBigUint64(FRAME.resultIntegers, true) : 0n;
      write(relay(...readers.map((read) => read())), memory);
      frame.setUint8(FRAME.isAnswered, 1);
    },
  };
}
