// PCG64's draws all at once, as maps, for a device on which no loop over them could run.
//
// If a step multiplies by M and first adds `stride` to the state, then k steps add `stride × (1 + M + … + M^(k−1))`. Those
// sums are a table. The host finds the state and the stride at the start of each row of draws.
import {
  along,
  apply,
  bitcast,
  composite,
  constant,
  copyInto,
  type Device,
  host,
  immediate,
  mapRow,
  reshapeView,
  toDevice,
  type View,
} from "@ndkit/engine";
import { span } from "@ndkit/shape";
import type { Pcg64 } from "./pcg64.ts";
import { MULTIPLIER } from "./pcg64-registers.ts";

const ROW_DRAWS = 4096;

const wrap = (value: bigint) => BigInt.asUintN(128, value);

/** Numbers of 128 bits, as `[rows, columns, 2]` with the low half first. */
function wideNumbers(rows: number, columns: number, numbers: readonly bigint[]): View {
  return constant("uint64", [rows, columns, 2], (view) =>
    host.write(view, "uint64").set(numbers.flatMap((number) => [number, number >> 64n])),
  );
}

/** For each count of steps up to a row's, the sum of the powers of M below it. */
let sums: bigint[] | undefined;
const tables = new WeakMap<Device, View>();

function sumsOfPowers(): bigint[] {
  if (sums === undefined) {
    sums = [0n];
    for (let k = 0; k < ROW_DRAWS; k++) sums.push(wrap(sums[k] * MULTIPLIER + 1n));
  }
  return sums;
}

const row = (name: Parameters<typeof mapRow>[0]) => (a: View, b: View | bigint) =>
  mapRow(name, "uint64", a, typeof b === "bigint" ? immediate("uint64", b) : b);
const [add, subtract, times, less] = (["add", "subtract", "multiply", "less"] as const).map(row);
const [and, or, xor] = (["bitwiseAnd", "bitwiseOr", "bitwiseXor"] as const).map(row);
const [left, right] = (["bitwiseLeftShift", "bitwiseRightShift"] as const).map(row);

/** The high half of a product. */
function timesHigh(a: View, b: View): View {
  const [[a0, a1], [b0, b1]] = [a, b].map((x) => [and(x, 0xffffffffn), right(x, 32n)]);
  const first = add(times(a1, b0), right(times(a0, b0), 32n));
  const second = add(times(a0, b1), and(first, 0xffffffffn));
  return add(times(a1, b1), add(right(first, 32n), right(second, 32n)));
}

/** The output for each state, as `[rows, ROW_DRAWS]`. */
const drawsOp = composite("pcg64", ([starts, table]) => {
  const halvesOf = (wide: View) => [0, 1].map((half) => along(wide, 2, half));
  const [state, stride] = [0, 1].map((column) => halvesOf(along(starts, 1, span(column, column + 1))));
  const sum = halvesOf(table);
  const low = add(state[0], times(stride[0], sum[0]));
  const carried = add(timesHigh(stride[0], sum[0]), less(low, state[0]));
  const high = add(add(state[1], carried), add(times(stride[0], sum[1]), times(stride[1], sum[0])));
  const [mixed, turn] = [xor(low, high), right(high, 58n)];
  return or(right(mixed, turn), left(mixed, and(subtract(immediate("uint64", 64n), turn), 63n)));
});

/** A uint32 vector of what `count` calls of `nextUint32` would give, of which there must be several. */
export function drawWordsOn(device: Device, bits: Pcg64, count: number): View {
  const powers = sumsOfPowers();
  if (!tables.has(device))
    tables.set(device, toDevice(wideNumbers(1, ROW_DRAWS, powers.slice(0, -1)), device));
  const { state: first, increment, spare } = bits.save();
  const fresh = spare === null ? count : count - 1;
  const steps = Math.ceil(fresh / 2);
  const starts: bigint[] = [];
  let state = first;
  for (let rest = steps; rest >= 0; rest -= ROW_DRAWS) {
    const stride = wrap(state * (MULTIPLIER - 1n) + increment);
    starts.push(state, stride);
    state = wrap(state + stride * powers[Math.min(rest, ROW_DRAWS)]);
  }
  bits.moveTo(state, fresh % 2 === 1);
  const draws = apply(
    drawsOp,
    [wideNumbers(starts.length / 2, 2, starts), tables.get(device) as View],
    undefined,
  );
  // The first draw is that of no steps, and so only makes room for the spare word.
  const words = bitcast(reshapeView(draws, [draws.size]), "uint32");
  if (spare !== null) copyInto(along(words, 0, 1), immediate("uint32", spare));
  return along(words, 0, span(2 - count + fresh, 2 + fresh));
}
