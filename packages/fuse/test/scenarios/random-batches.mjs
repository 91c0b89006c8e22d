// Runs seeded random programs twice: with each call at once, and with stretches of them in `evaluateAsync`, among other
// calls, aborts and turns of the event loop. Both runs must read the same bits and throw the same errors.
// Its arguments are the first seed and the number of programs.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { evaluateAsync } from "@ndkit/fuse";
import * as nd from "@ndkit/ndarray";

/** Square, so that a transpose fits anywhere, and large enough to be recorded and to be shared among threads. */
const SIDE = 136;
const SHAPE = [SIDE, SIDE];
const REGISTERS = 7;

/** Whole numbers below a limit, by Park and Miller's generator. */
function generator(seed) {
  let state = ((seed * 2654435761) % 2147483646) + 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

const digest = (array) => createHash("sha1").update(array.toTypedArray()).digest("hex");
const ramp = (salt, options) =>
  nd.array(
    nd
      .arange(SIDE * SIDE)
      .multiply(salt)
      .sin()
      .reshape(SHAPE),
    { dtype: "float32", ...options },
  );

/** Each takes three arrays and a small number. An array that it gives replaces one, and a string is compared. */
const makers = [
  (a, b) => a.add(b).tanh(),
  (a, b, c) => nd.where(a.greater(b), b, c),
  (a, _b, _c, n) => a.subtract(n),
  (a, b) => a.matmul(b).sin(),
  (a, b) => a.subtract(b.mean({ axis: 1, keepdims: true })),
  (a, b) => a.add(b.multiply(1e37).std().divide(1e37)),
  (a, b) => a.multiply(b.max().cos()),
  (a) => nd.cumulativeSum(a, { axis: 0 }).cos(),
  (a, _b, _c, n) => nd.sort(a, { axis: n % 2 }),
  (a, b) => nd.takeAlongAxis(a, nd.argsort(b)),
  (a, b) => a.index(nd.topk(b.matmul(a.at(0)), SIDE).indices),
  (a, b, _c, n) => a.index(b.argmax({ axis: 0 }).add(n * 4)),
  (a, b) => nd.concat([a.slice(":50"), b.slice("50:")]),
  (a, b) => a.add(b.multiply(9).astype("int32").square().astype("float32")).sin(),
  (a) => nd.zerosLike(a),
];
const others = [
  (a) => a.T,
  (a) => a.slice("::-1"),
  (a, b) => a.subtract(b, { out: a }),
  (a, b, c) => a.maximum(b, { out: c }),
  (a, b) => void a.slice("1:").assign(b.slice(":-1")),
  (a, b, _c, n) => void a.at(n).assign(b.sum({ axis: 0 }).sin()),
  (a, b, _c, n) => void a.put([[n, 9]], b.slice(":2")),
  (a, _b, _c, n) => void a.set([n, 1], n),
  (a) => String(a.get(2, 3)),
  (a) => digest(a),
  (a) => a.dispose(),
  (a, _b, _c, n) => ramp(n + a.ndim),
  // The user must leave shared memory alone while a batch may be reading it.
  (a, _b, _c, n) => void (a.data.buffer instanceof ArrayBuffer && a.data.fill(n, 0, 99)),
];
const instructions = [...makers, ...others];

function programFor(seed) {
  const random = generator(seed);
  const step = (choices) => ({
    run: choices[random(choices.length)],
    operands: [random(REGISTERS), random(REGISTERS), random(REGISTERS)],
    number: random(4),
    target: random(REGISTERS),
  });
  return Array.from({ length: 10 }, () => {
    const kind = ["async", "async", "async", "plain", "aborted"][random(5)];
    const steps = Array.from({ length: 1 + random(6) }, () => step(instructions));
    return { kind, steps, turns: [0, 0, 0, 1, 3][random(5)] };
  });
}

async function execute(program, isAsync, defer = false) {
  nd.configure({ defer });
  const shared = ramp(5, { shared: true });
  const registers = [1, 2, 3, 4].map((salt) => ramp(salt));
  registers.push(
    shared,
    nd.asarray(shared.data, { shape: SHAPE }),
    nd.asarray(ramp(6).toTypedArray(), { shape: SHAPE }),
  );
  const [log, made, promises] = [[], [], []];
  const perform = (steps, own) => {
    for (const { run, operands, number, target } of steps) {
      try {
        const result = run(...operands.map((i) => own[i]), number);
        if (result instanceof nd.NDArray) own[target] = result;
        else log.push(result);
        if (makers.includes(run)) made.push({ result, mayBeGone: own !== registers });
      } catch (error) {
        if (!["IndexError", "DisposedError", "LayoutError"].includes(error.name)) throw error;
        log.push(error.message);
      }
    }
  };
  for (const { kind, steps, turns } of program) {
    // What an aborted batch makes stays out of the registers, but its writes to them count.
    const f = () => perform(steps, kind === "aborted" ? [...registers] : registers);
    const controller = new AbortController();
    if (!isAsync || kind === "plain") f();
    else
      promises.push(
        evaluateAsync(f, { signal: controller.signal }).catch((error) => assert.equal(error, "abort")),
      );
    for (let i = 0; isAsync && i < turns; i++) await setImmediate();
    if (kind === "aborted") controller.abort("abort");
  }
  await Promise.all(promises);
  const read = (array) => {
    try {
      return digest(array);
    } catch (error) {
      assert.ok(error instanceof nd.DisposedError, error);
      return "gone";
    }
  };
  return {
    log: [...log, ...registers.map(read)],
    made: made.map(({ result, mayBeGone }) => [read(result), mayBeGone]),
  };
}

const [first, count] = process.argv.slice(2).map(Number);
const totals = { compared: 0, skipped: 0 };
for (let seed = first; seed < first + count; seed++) {
  const program = programFor(seed);
  const [expected, actual] = [await execute(program, false), await execute(program, true, seed % 4 !== 0)];
  assert.deepEqual(actual.log, expected.log, `seed ${seed}`);
  for (const [i, [items, mayBeGone]] of actual.made.entries()) {
    const isSkipped = mayBeGone && items === "gone" && expected.made[i][0] !== "gone";
    if (!isSkipped) assert.equal(items, expected.made[i][0], `seed ${seed}, array ${i}`);
    totals[isSkipped ? "skipped" : "compared"]++;
  }
}
console.log(JSON.stringify(totals));
