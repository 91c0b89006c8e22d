import { koffi } from "../koffi.ts";
import { addressAsNumber } from "./addresses.ts";
import { Memory, type Pins } from "./memory.ts";

const holds = (start: number, size: number, address: number) => address >= start && address < start + size;

/**
 * The argument that a result points into, as that of `strchr` does. Unless the result keeps that argument alive,
 * the collector may free it at any moment. C's own memory is left out, since `realloc` may have changed its size.
 */
export function argumentAt({ items, count }: Pins, address: number): Memory | undefined {
  for (let i = 0; i < count; i++) {
    const item = items[i] as Memory | ArrayBufferView;
    if (ArrayBuffer.isView(item)) {
      if (holds(addressAsNumber(koffi().address(item)), item.byteLength, address)) return Memory.wrap(item);
    } else if (item.kind === "allocated" || item.kind === "wrapped") {
      if (holds(item.start, item.size, address)) return item;
    }
  }
  return undefined;
}
