// Which items of an axis go into each item of a resized one. The rules are those of PyTorch's `interpolate`.

import { apply, constant, host, routine, type View } from "@ndkit/engine";

export interface LinearOptions {
  /** Maps the centres of the corner pixels onto one another, and not the outer edges of the image. */
  readonly alignCorners?: boolean;
  /** When shrinking, averages all the pixels that a new one covers, as Pillow does, and not just the nearest. */
  readonly antialias?: boolean;
}

/**
 * The one source of each of `to` items, found at `shift` from its start: 0, or 0.5 for its centre.
 * PyTorch works these out in float32, which now and then decides between two neighbours.
 */
export function nearestSources(from: number, to: number, shift: number): View {
  const scale = Math.fround(from / to);
  return constant("int32", [to], (view) => {
    const sources = host.write(view, "int32");
    for (let i = 0; i < to; i++)
      sources[i] = Math.min(Math.floor(Math.fround((i + shift) * scale)), from - 1);
  });
}

interface Resampling extends LinearOptions {
  readonly from: number;
  readonly to: number;
}

function weighTaps(_: readonly View[], { from, to, alignCorners, antialias }: Resampling) {
  const cornerScale = to > 1 ? (from - 1) / (to - 1) : 0;
  const scale = alignCorners ? cornerScale : from / to;
  const radius = antialias ? Math.max(scale, 1) : 1;
  // With `antialias`, PyTorch takes only the scale from `alignCorners`.
  const shift = alignCorners && !antialias ? 0 : 0.5;
  const taps = Math.min(Math.ceil(2 * radius), from);
  const [sources, weights] = [host.allocate("int32", [taps, to]), host.allocate("float64", [taps, to])];
  const [sourceAt, weightAt] = [host.write(sources, "int32"), host.write(weights, "float64")];

  for (let i = 0; i < to; i++) {
    const centre = scale * (i + shift) - shift;
    const first = Math.max(Math.floor(centre - radius) + 1, 0);
    const count = Math.min(Math.ceil(centre + radius) - first, from - first, taps);
    const height = (source: number) => radius - Math.abs(source - centre);
    let total = 0;
    for (let tap = 0; tap < count; tap++) total += height(first + tap);
    // Spare taps share the last source's weight. A weight of 0 would turn an infinite source into NaN.
    for (let tap = 0; tap < taps; tap++) {
      const source = first + Math.min(tap, count - 1);
      const sharers = tap < count - 1 ? 1 : taps - count + 1;
      sourceAt[tap * to + i] = source;
      weightAt[tap * to + i] = height(source) / (total * sharers);
    }
  }
  return { sources, weights };
}

const tapsOp = routine("linearTaps", weighTaps, { isPure: true });

/**
 * The sources of each of `to` items and their weights, both as `[taps, to]`. The weights fall off in a triangle
 * around the item's position, and sum to 1.
 */
export function linearTaps(resampling: Resampling): { sources: View; weights: View } {
  return apply(tapsOp, [], resampling);
}
