// Prepares a drawing as MNIST's digits were: scaled to fit 20 × 20, with its centre of mass in the middle of 28 × 28.
import * as nd from "ndkit";

export const SIDE = 28;
const BOX = 20;

/** From the first row or column with ink to the last. */
function inkedSpan(ink: nd.NDArray, across: number): nd.Span {
  const inked = nd.flatnonzero(ink.max({ axis: across }));
  return nd.span(inked.get(0), inked.get(-1) + 1);
}

/** The blank rows or columns to put before and after. */
function margins(digit: nd.NDArray, across: number): [number, number] {
  const mass = digit.sum({ axis: across });
  const centre = nd.vecdot(mass, nd.arange(mass.size)).divide(mass.sum()).toNumber();
  const room = SIDE - mass.size;
  const before = Math.min(Math.max(Math.round(SIDE / 2 - centre), 0), room);
  return [before, room - before];
}

/** Gives undefined if there is no ink. */
export function toDigit(ink: nd.NDArray): nd.NDArray | undefined {
  if (!nd.any(ink)) return undefined;
  const cropped: nd.NDArray = ink.slice(inkedSpan(ink, 1), inkedSpan(ink, 0)).astype("float32");
  const scale = BOX / Math.max(...cropped.shape);
  const size = cropped.shape.map((length: number) => Math.ceil(length * scale - 0.5) || 1);
  const digit = nd.resize(cropped, size, { mode: "bilinear", antialias: true });
  return nd.pad(digit, [margins(digit, 1), margins(digit, 0)]);
}
