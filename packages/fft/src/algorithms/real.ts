// Transforms between real lanes and the half of their spectrum that determines the rest.
//
// A lane of even length is read as half as many complex items, and the spectra of its even and its odd
// samples are untangled from theirs. One of odd length is transformed as complex items, less what symmetry
// spares. Two lanes never share a transform, since one's NaN or rounding error would then reach the other.

import { clear, copyItems, copyReal, makeFirstReal } from "../lanes/copy.ts";
import { Lanes, type Sign } from "../lanes/lanes.ts";
import { sweep } from "./bluestein.ts";
import { rootsOf } from "./roots.ts";
import { cachedTable } from "./tables.ts";
import { WorkspaceTile } from "./tiles.ts";

const quarterRoots = (half: number) =>
  cachedTable("quarter roots", half, () => rootsOf(2 * half, Math.floor(half / 2) + 1));

/**
 * Mixes each item `k` with item `half - k`. The same step leads from the packed spectrum, of `half` items,
 * to the real one, of `half + 1`, and back.
 */
function untangle(target: Lanes, source: Lanes, roots: Float64Array, sign: Sign): void {
  const { outer, inner, parts: from, step: readStep } = source;
  const { parts: to, step: writeStep } = target;
  const isUnpacking = target.length > source.length;
  const half = Math.min(target.length, source.length);
  const scale = isUnpacking ? 0.5 : 1;
  const cosScale = isUnpacking ? -0.5 : 1;
  const sinScale = -sign * cosScale;
  for (let slab = 0; slab < outer; slab++) {
    for (let lane = 0; lane < inner; lane++) {
      let readNear = source.at(slab) + 2 * lane;
      let readFar = readNear + half * readStep;
      let writeNear = target.at(slab) + 2 * lane;
      let writeFar = writeNear + half * writeStep;

      // The two ends of the real spectrum are real, and share the first packed item.
      const first = from[readNear];
      const second = from[isUnpacking ? readNear + 1 : readFar];
      to[writeNear] = first + second;
      to[isUnpacking ? writeFar : writeNear + 1] = first - second;
      if (isUnpacking) to[writeNear + 1] = to[writeFar + 1] = 0;

      for (let k = 2; k < roots.length; k += 2) {
        readNear += readStep;
        readFar -= readStep;
        writeNear += writeStep;
        writeFar -= writeStep;
        const nearReal = from[readNear];
        const nearImag = from[readNear + 1];
        const farReal = from[readFar];
        const farImag = from[readFar + 1];
        const turnReal = sinScale * roots[k + 1];
        const turnImag = cosScale * roots[k];
        const evenReal = scale * (nearReal + farReal);
        const evenImag = scale * (nearImag - farImag);
        const oddReal = (nearReal - farReal) * turnReal - (nearImag + farImag) * turnImag;
        const oddImag = (nearReal - farReal) * turnImag + (nearImag + farImag) * turnReal;
        to[writeFar] = evenReal - oddReal;
        to[writeFar + 1] = oddImag - evenImag;
        to[writeNear] = evenReal + oddReal;
        to[writeNear + 1] = evenImag + oddImag;
      }
    }
  }
}

/**
 * Fills the first half of a spectrum of odd `length` from the first half of each of its periods. An item
 * that is missing is the conjugate of its mirror image, which is not.
 */
function unfold(spectrum: Lanes, kept: Lanes, period: number, length: number): void {
  const { outer, inner, parts: from, step: readStep } = kept;
  const { parts: to, step: writeStep } = spectrum;
  for (let slab = 0; slab < outer; slab++) {
    for (let lane = 0; lane < inner; lane++) {
      const origin = spectrum.at(slab) + 2 * lane;
      let read = kept.at(slab) + 2 * lane;
      for (let first = 0; first < length; first += period) {
        for (let k = first; 2 * (k - first) < period; k++, read += readStep) {
          const isMirrored = 2 * k > length;
          const write = origin + (isMirrored ? length - k : k) * writeStep;
          to[write] = from[read];
          to[write + 1] = isMirrored ? -from[read + 1] : from[read + 1];
        }
      }
    }
  }
}

/** Whole rows of samples, in which each pair already lies as a complex item does. */
const asPairs = ({ parts, start, outer, length }: Lanes) => new Lanes(parts, start, outer, length / 2, 1);

/** Fills `spectra` with the first `length / 2 + 1` items of the transform of each lane of `signals`. */
export function transformSamples(spectra: Lanes, signals: Lanes, sign: Sign): void {
  const { length } = signals;
  if (length % 2 === 1) {
    sweep(spectra, signals, length, (spectrum, samples, tile) => {
      if (tile instanceof WorkspaceTile && length > 1) {
        const { kept, period } = tile.transformReal(samples, sign);
        unfold(spectrum, kept, period, length);
      } else {
        clear(tile.lanes);
        copyReal(tile.lanes, samples);
        tile.transform(sign);
        copyItems(spectrum, tile.lanes.items(0, spectrum.length));
      }
      // The sum of real numbers is real, whatever rounding says.
      makeFirstReal(spectrum);
    });
    return;
  }
  const half = length / 2;
  const roots = quarterRoots(half);
  sweep(spectra, signals, half, (spectrum, samples, tile) => {
    if (signals.inner === 1) {
      copyItems(tile.lanes, asPairs(samples));
    } else {
      copyReal(tile.lanes, samples.items(0, half, 2));
      copyReal(tile.lanes.imaginary, samples.items(1, half, 2));
    }
    tile.transform(sign);
    untangle(spectrum, tile.lanes, roots, sign);
  });
}

/** The other way. The imaginary parts that the spectrum of real samples cannot have are ignored. */
export function transformHalfSpectra(signals: Lanes, spectra: Lanes, sign: Sign): void {
  const { length } = signals;
  const half = Math.floor(length / 2);
  if (length % 2 === 1) {
    sweep(signals, spectra, length, (samples, spectrum, tile) => {
      const [front, back] = [tile.lanes.items(1, half), tile.lanes.items(length - 1, half, -1)];
      copyItems(tile.lanes.items(0, half + 1), spectrum);
      makeFirstReal(tile.lanes);
      copyReal(back, front);
      copyReal(back.imaginary, front.imaginary, -1);
      tile.transform(sign);
      copyReal(samples, tile.lanes);
    });
    return;
  }
  const roots = quarterRoots(half);
  sweep(signals, spectra, half, (samples, spectrum, tile) => {
    untangle(tile.lanes, spectrum, roots, sign);
    tile.transform(sign);
    if (signals.inner === 1) {
      copyItems(asPairs(samples), tile.lanes);
    } else {
      copyReal(samples.items(0, half, 2), tile.lanes);
      copyReal(samples.items(1, half, 2), tile.lanes.imaginary);
    }
  });
}
