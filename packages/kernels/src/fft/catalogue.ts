import type { FftKernel } from "./language.ts";
import { primePass, UNROLLED_RADICES, unrolledPass } from "./passes.ts";
import { clear, mirror, modulate, scale, twiddle, unfold, untangle } from "./steps.ts";

/** Every kernel of the FFT. The addon numbers them in this order. */
export function fftKernels(): FftKernel[] {
  return [
    ...UNROLLED_RADICES.map(unrolledPass),
    primePass(),
    clear(),
    scale(),
    twiddle(),
    mirror(),
    unfold(),
    ...[false, true].flatMap((isLong) => [
      modulate(isLong),
      untangle("unpack", isLong),
      untangle("pack", isLong),
    ]),
  ];
}
