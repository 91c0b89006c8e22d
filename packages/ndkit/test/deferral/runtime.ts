// Runs a program with `defer` off and on, and compares all that it saw. A failure's report imports this file.
import * as nd from "ndkit";

export { nd };

/** The items that `sample` puts among its ordinary ones. Huge and tiny ones make `mean` and `std` rescale. */
export const FLAVOURS = {
  plain: () => [],
  zeros: () => [0, -0],
  special: () => [Number.NaN, 0, -0, Infinity, -Infinity],
  huge: ({ max }) => [max, max / 2, -max / 3, max / 5],
  tiny: ({ smallestNormal }) => [smallestNormal, -smallestNormal / 4],
};

function floats(rng, dtype, shape, flavour) {
  const x = rng.normal({ shape, dtype });
  const items = FLAVOURS[flavour](nd.finfo(dtype));
  if (items.length === 0) return x;
  // From a few in the whole array, which leave most rows alone, to every item.
  const share = [0.0003, 0.02, 1][rng.integers({ high: flavour === "special" ? 2 : 3 }).toNumber()];
  const odd = nd.array(items, { dtype }).take(rng.integers({ high: items.length, shape }));
  return nd.where(rng.random({ shape }).less(share), odd, x);
}

/** A random array. Huge integers span their dtype, and so overflow. */
export function sample(seed, dtype, shape, flavour) {
  const rng = nd.random.defaultRng(seed);
  if (dtype === "bool") return rng.random({ shape }).less(flavour === "plain" ? 0.5 : 0.001);
  if (dtype.startsWith("float") || dtype === "bfloat16") return floats(rng, dtype, shape, flavour);
  if (dtype.startsWith("complex")) {
    const part = () => floats(rng, dtype === "complex64" ? "float32" : "float64", shape, flavour);
    return nd.complex(part(), part());
  }
  const { min, max } = nd.iinfo(dtype);
  const [low, high] = flavour === "huge" ? [min, max] : [min < 0n ? -9n : 0n, 10n];
  return rng.integers({ low, high, shape, dtype });
}

function snapshot(value) {
  if (value instanceof nd.NDArray)
    return { text: `${value.dtype} [${value.shape}]`, items: value.toTypedArray() };
  if (ArrayBuffer.isView(value)) return { text: value.constructor.name, items: value.slice() };
  const show = (item) => (Object.is(item, -0) ? "-0" : String(item));
  return { text: value instanceof nd.Complex ? [value.real, value.imag].map(show).join() : show(value) };
}

/** The program's log: an entry for each statement that ran, with what it passed to `see`, or its error. */
export async function record(program) {
  const log = [];
  const see = (value) => Object.assign(log.at(-1), snapshot(value));
  const step = (statement) => {
    const entry = { line: String(statement).replace("() => ", "") };
    log.push(entry);
    try {
      statement();
    } catch (error) {
      entry.error = `${error.name}: ${error.message}`;
    }
  };
  await program({}, step, see);
  return log;
}

/** The 16-bit floats come as their bits, and any magnitude beyond that of ∞ is NaN. */
const INFINITY_BITS = { float16: 0x7c00, bfloat16: 0x7f80 };

const bytesOf = (items) => new Uint8Array(items.buffer, items.byteOffset, items.byteLength);

function entryDifference(expected, actual) {
  const [wanted, found] = [expected, actual].map((entry) => entry?.error ?? entry?.text ?? "no error");
  if (wanted !== found) return `gave ${found}, not ${wanted}`;
  const [a, b] = [expected.items, actual.items];
  if (a === undefined || Buffer.compare(bytesOf(a), bytesOf(b)) === 0) return undefined;
  const infinity = INFINITY_BITS[wanted.split(" ")[0]];
  const canonical = (item) => (infinity && (item & 0x7fff) > infinity ? Number.NaN : item);
  const i = a.findIndex((item, i) => !Object.is(canonical(item), canonical(b[i])));
  return i < 0 ? undefined : `has ${snapshot(b[i]).text}, not ${snapshot(a[i]).text}, at ${i} of ${wanted}`;
}

/** Says where two logs first differ, or gives undefined. All NaNs are equal. */
export function logDifference(expected, actual) {
  for (const [i, entry] of expected.entries()) {
    const problem = entryDifference(entry, actual[i]);
    if (problem) return `${entry.line} ${problem}`;
  }
  return undefined;
}

/**
 * Says how deferring changes the program, or gives undefined. Plain code is fused only once it has done much work, as
 * in a long loop, but `fuse` does not wait for that. The last run meets what the one before it cached and learned.
 */
export async function compare(settings, program) {
  nd.configure({ ...settings, defer: false });
  const expected = await record(program);
  nd.configure({ defer: true });
  const runs = {
    "run plainly": program,
    "inside fuse": nd.fuse(program),
    "inside fuse again": nd.fuse(program),
  };
  for (const [how, run] of Object.entries(runs)) {
    const problem = logDifference(expected, await record(run));
    if (problem) return `${how}, ${problem}`;
  }
  return undefined;
}
