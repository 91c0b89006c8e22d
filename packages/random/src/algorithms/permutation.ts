import type { Pcg64 } from "../bits/pcg64.ts";
import { drawAll } from "./in-addon.ts";

function permute(bits: Pcg64, order: Int32Array): void {
  for (let i = 0; i < order.length; i++) order[i] = i;
  for (let last = order.length - 1; last > 0; last--) {
    // NumPy shuffles by masking and rejecting, not by the method behind `integers`.
    const mask = -1 >>> Math.clz32(last);
    let pick = bits.nextUint32() & mask;
    while (pick > last) pick = bits.nextUint32() & mask;
    const picked = order[pick];
    order[pick] = order[last];
    order[last] = picked;
  }
}

/** Fills `order` with its own positions, shuffled by Fisher and Yates's method. The addon does all of that or none. */
export function fillPermutation(bits: Pcg64, order: Int32Array): void {
  drawAll(bits, "permutation", order, [0, 0], () => permute(bits, order));
}
