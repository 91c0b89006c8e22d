import * as nd from "ndkit";
import { type ArrayName, type FunctionRow, row, rowOn } from "../row.ts";

const { fft } = nd;

function family(names: (keyof typeof fft)[], x: ArrayName, form = ""): FunctionRow[] {
  return names.map((name) => {
    const f = fft[name] as (x: nd.NDArray) => unknown;
    return rowOn(`fft.${name}${form}`, [x], (x) => f(x), `np.fft.${name}(${x})`);
  });
}

export const fftRows = [
  ...family(["fft", "ifft", "irfft", "hfft"], "z"),
  ...family(["rfft", "ihfft", "fftshift", "ifftshift"], "a"),
  ...family(["fftn", "ifftn", "irfftn"], "mz"),
  ...family(["rfftn"], "m"),
  ...family(["rfft"], "m32", ", float32 rows"),
  row("fft.fft, axis 0", ({ mz }) => fft.fft(mz, { axis: 0 }), "np.fft.fft(mz, axis=0)"),
  row("fft.fftfreq", ({ items }) => fft.fftfreq(items), "np.fft.fftfreq(items)"),
  row("fft.rfftfreq", ({ items }) => fft.rfftfreq(items), "np.fft.rfftfreq(items)"),
];
