// The kernels that go around the passes. A kernel for long lanes finds a factor for each lane in the tile itself,
// where its twin reads one for all lanes from the table.
import {
  type Body,
  constant,
  type Factor,
  type FftKernel,
  type Frame,
  factorAt,
  type Int,
  int,
  load,
  loadItem,
  quarterTurn,
  rotate,
  type Vector,
  vectorBytes,
} from "./language.ts";

/** A twiddle between two sweeps is the product of a coarse root and one of this many fine ones. */
export const FINE_ROOTS = 16;

const conjugate = (x: Vector) => x.flip(constant(0, -0));

/** Goes along the rows of a tile, a vector at a time. `at` gives that vector's address in any row. */
function acrossLanes(
  body: Body,
  { tile, rowBytes }: Frame,
  write: (at: (row: Int | number, buffer?: Int) => Int) => void,
): void {
  body.loop(0, rowBytes, vectorBytes(), (offset) =>
    write((row, buffer = tile) => body.keep(buffer.plus(rowBytes.times(row)).plus(offset))),
  );
}

function partsOf(body: Body, items: Vector): Factor {
  const kept = body.keep(items);
  const swapped = body.keep(kept.swap());
  return { cos: kept.reals(kept), sin: swapped.reals(swapped) };
}

/** Replaces each item of `count` rows from `first` on. */
function onRows(name: string, result: (item: Vector, pair: Vector) => Vector): FftKernel {
  return {
    name,
    bounds: ([first, count], rows) => [[first.plus(count), rows]],
    write(body, { tile, work, rowBytes, counts: [first, count] }) {
      const pair = body.keep(loadItem(work));
      const start = body.keep(tile.plus(first.times(rowBytes)));
      body.loop(start, start.plus(count.times(rowBytes)), vectorBytes(), (address) =>
        body.store(address, result(load(address), pair)),
      );
    },
  };
}

export const clear = () => onRows("clear", () => constant(0, 0));
/** Each part has a factor of its own, so this also conjugates. */
export const scale = () => onRows("scale", (item, factors) => item.multiply(factors));

/** Rotates the first `count` rows by their factors. For long lanes, those are the next `count` rows. */
export function modulate(isLong: boolean): FftKernel {
  return {
    name: isLong ? "modulateLong" : "modulate",
    bounds: ([count], rows, tableItems) =>
      isLong
        ? [[count.times(2), rows]]
        : [
            [count, rows],
            [count, tableItems],
          ],
    write(body, frame) {
      const [count] = frame.counts;
      const signs = body.keep(loadItem(frame.work));
      body.loop(0, count, 1, (k) =>
        acrossLanes(body, frame, (at) => {
          const factor = isLong ? partsOf(body, load(at(count.plus(k)))) : factorAt(frame.table, k);
          const place = at(k);
          body.store(place, rotate(body.keep(load(place)), factor, signs));
        }),
      );
    },
  };
}

/**
 * Rotates row `1 + FINE_ROOTS × i + j` of the first `length` by fine root `j` and coarse root `i`. Those follow in the
 * tile, in that order. Row 0 needs none, and so an infinite sum does not become NaN.
 */
export function twiddle(): FftKernel {
  return {
    name: "twiddle",
    bounds: ([length, coarse], rows) => [
      [length.minus(1), coarse.times(FINE_ROOTS)],
      [length.plus(FINE_ROOTS).plus(coarse), rows],
    ],
    write(body, frame) {
      const [length, coarse] = frame.counts;
      const signs = body.keep(loadItem(frame.work));
      body.loop(0, coarse, 1, (i) =>
        acrossLanes(body, frame, (at) => {
          const parts = partsOf(body, load(at(length.plus(FINE_ROOTS).plus(i))));
          const coarseRoot = { cos: body.keep(parts.cos), sin: body.keep(parts.sin) };
          const first = body.keep(i.times(FINE_ROOTS).plus(1));
          body.loop(0, int(FINE_ROOTS).atMost(length.minus(first)), 1, (j) => {
            const root = rotate(body.keep(load(at(length.plus(j)))), coarseRoot, constant(-0, 0));
            const place = at(first.plus(j));
            body.store(place, rotate(body.keep(load(place)), partsOf(body, root), signs));
          });
        }),
      );
    },
  };
}

/**
 * Mixes each row `k` with row `half - k`. Nearly the same step unpacks the spectrum of `half` pairs of real samples
 * into theirs, of `half + 1` items, and packs it again. For long lanes, it leaves out the ends, and the root of row `k`
 * is in row `half - 1 + k`.
 */
export function untangle(direction: "unpack" | "pack", isLong: boolean): FftKernel {
  const unpacks = direction === "unpack";
  return {
    name: isLong ? `${direction}Long` : direction,
    bounds: ([half], rows, tableItems) =>
      isLong
        ? [[half.plus(half.half()), rows]]
        : [
            [half.plus(1), rows],
            [half.half().plus(1), tableItems],
          ],
    write(body, frame) {
      const [half] = frame.counts;
      const signs = body.keep(loadItem(frame.work));
      // The two ends of the real spectrum are real, and share the first packed item.
      if (!isLong) {
        acrossLanes(body, frame, (at) => {
          const first = body.keep(load(at(0)));
          const second = body.keep(unpacks ? first.swap() : load(at(half)));
          const [sum, difference] = [body.keep(first.add(second)), body.keep(first.subtract(second))];
          body.store(at(0), sum.reals(unpacks ? constant(0, 0) : difference));
          if (unpacks) body.store(at(half), difference.reals(constant(0, 0)));
        });
      }
      const halved = (x: Vector) => body.keep(unpacks ? x.multiply(constant(0.5, 0.5)) : x);
      body.loop(1, half.half().plus(1), 1, (k) =>
        acrossLanes(body, frame, (at) => {
          const root = isLong ? partsOf(body, load(at(half.minus(1).plus(k)))) : factorAt(frame.table, k);
          const [nearPlace, farPlace] = [at(k), at(half.minus(k))];
          const [near, far] = [body.keep(load(nearPlace)), body.keep(conjugate(load(farPlace)))];
          const even = halved(near.add(far));
          const turned = body.keep(rotate(halved(near.subtract(far)), root, signs));
          const odd = body.keep(quarterTurn(turned, unpacks ? constant(0, -0) : constant(-0, 0)));
          // The conjugate of `even - odd`, in which a part that cancels is 0 and not -0.
          body.store(farPlace, conjugate(even).subtract(conjugate(odd)));
          body.store(nearPlace, even.add(odd));
        }),
      );
    },
  };
}

/** Completes the spectrum of `2 × half + 1` real samples from its first half. Its first item is made real. */
export function mirror(): FftKernel {
  return {
    name: "mirror",
    bounds: ([half], rows) => [[half.times(2).plus(1), rows]],
    write(body, frame) {
      const [half] = frame.counts;
      acrossLanes(body, frame, (at) => body.store(at(0), body.keep(load(at(0))).reals(constant(0, 0))));
      body.loop(0, half, 1, (k) =>
        acrossLanes(body, frame, (at) =>
          body.store(at(half.times(2).minus(k)), conjugate(load(at(k.plus(1))))),
        ),
      );
    },
  };
}

/**
 * Makes the first half of such a spectrum from the first halves of its `periods` stretches of `period` items, which lie
 * without gaps. Both counts are odd. An item that is missing is the conjugate of its mirror image, which is not.
 */
export function unfold(): FftKernel {
  return {
    name: "unfold",
    moves: true,
    bounds: ([periods, period], rows) => [
      [1, period],
      [periods.times(period), rows],
    ],
    write(body, frame) {
      const [periods, period] = frame.counts;
      const [middle, kept] = [body.keep(periods.plus(1).half()), body.keep(period.plus(1).half())];
      const copy = (from: Int | number, end: Int, isMirrored: boolean) =>
        body.loop(from, end, 1, (i) =>
          body.loop(isMirrored ? 1 : 0, kept, 1, (j) =>
            acrossLanes(body, frame, (at) => {
              const item = load(at(i.times(kept).plus(j)));
              const row = isMirrored ? periods.minus(i).times(period).minus(j) : i.times(period).plus(j);
              body.store(at(row, frame.other), isMirrored ? conjugate(item) : item);
            }),
          ),
        );
      copy(0, middle, false);
      copy(middle, periods, true);
    },
  };
}
