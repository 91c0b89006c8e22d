// Blocks that are handed to C together with a buffer, as a DLPack tensor is. Both last until C gives them back, even if
// this thread ends first.

import { outOfMemory } from "@ndkit/primitives/internal";
import { addon } from "../addon.ts";
import { libc } from "../koffi.ts";
import { firstByteOf } from "./anchors.ts";
import { Memory } from "./memory.ts";

/** Zeroed memory on C's heap, with one reference. `onFree` runs if it is freed while this thread lives. */
export function allocateLoan(op: string, bytes: number, lent: ArrayBufferView, onFree: () => void): Memory {
  const native = addon();
  const items = Memory.wrap(lent);
  const address = native ? native.lend(bytes, firstByteOf(lent.buffer)) : libc().calloc(bytes, 1);
  if (!address) throw outOfMemory(op, bytes);
  const loan = new Memory("foreign", address, bytes);
  items.pin();
  loan.own(loan, bytes, () => {
    (native?.freeLoan ?? libc().free)(address);
    onFree();
    items.unpin();
  });
  loan.keep();
  return loan;
}
