// Random programs of views, writes and disposals, against finite differences and with every call deferred.
import { checkpoint, grad } from "@ndkit/autograd";
import { thresholds } from "@ndkit/engine";
import * as nd from "@ndkit/ndarray";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";

const SLOTS = 4;

/** Each is 2 × 2. */
const views = [
  (x) => x.slice(":2", ":2"),
  (x) => x.slice("1:", "1:").T,
  (x) => x.slice("::-2", "::2"),
  (x) => x.reshape(-1).slice("3:7").reshape([2, 2]),
];

/** Each gets three 3 × 3 arrays and two ways to view them, and may give an array to take the place of the first. */
const steps = [
  (_, b, c) => b.multiply(c).sin(),
  (_, b, c) => b.T.matmul(c).tanh(),
  (_, b) => b.subtract(b.mean({ axis: 0 })),
  (_, b, c) => checkpoint((own) => own.multiply(own.cos()).tanh())(b.add(c)),
  () => nd.full([3, 3], 0.3),
  (a, b) => {
    const next = a.multiply(b).cos();
    a.dispose();
    return next;
  },
  (a, b, c) => void b.multiply(c, { out: a }).tanh({ out: a }),
  (a, b, _, to, from) => void to(a).assign(from(b)),
  (a, b, c, to, from) => void from(b).multiply(to(c), { out: to(a) }),
  (a, b, _, to, from) => void to(a).assign(from(b).at(0).sin()),
  (a, _b, _c, to) => void to(a).fill(0.5),
  (a, b, _, to, from) => void to(a).put([[1, 1]], from(b)),
  (a, b, _, to, from) => void nd.addAt(to(a), [0, 0], from(b).cos()),
  (a, b) => void a.set([1, 2], b.at(2, 0)),
  (a) => void nd.evaluate(a),
];

const below = (count) => fc.nat(count - 1);
const programs = fc.array(
  fc.tuple(
    below(steps.length),
    below(SLOTS),
    below(SLOTS),
    below(SLOTS),
    below(views.length),
    below(views.length),
  ),
  { minLength: 8, maxLength: 24 },
);

const wave = (phase) => nd.arange(9).multiply(phase).sin().reshape([3, 3]);

function run(program, x) {
  const slots = [x.copy(), x.T.cos(), wave(2), nd.zeros([3, 3])];
  let total = nd.zeros([]);
  for (const [i, [step, a, b, c, to, from]] of program.entries()) {
    slots[a] = steps[step](slots[a], slots[b], slots[c], views[to], views[from]) ?? slots[a];
    if (i % 4 === 0) total = total.add(slots[b].sin().sum());
  }
  return total.add(nd.stack(slots).multiply(wave(3)).sum());
}

test("first and second derivatives are right, and have the same bits when calls are deferred", async () => {
  const usual = { ...thresholds };
  onTestFinished(() => {
    Object.assign(thresholds, usual);
    nd.configure({ defer: undefined });
  });
  Object.assign(thresholds, { deferredItems: 1, workBeforeFusing: 0, queueLength: 24 });
  const [x, direction] = [wave(5), wave(7)];
  const agrees = (program) => {
    const f = (own) => run(program, own);
    const slope = (own) => grad(f)(own).multiply(direction).sum();
    for (const g of [f, slope]) {
      nd.configure({ defer: true });
      const deferred = grad(g)(x).toArray();
      nd.configure({ defer: false });
      const eager = grad(g)(x);
      expect(deferred).toEqual(eager.toArray());
      const [ahead, behind] = [1e-6, -1e-6].map((step) => g(x.add(direction.multiply(step))).item());
      const expected = (ahead - behind) / 2e-6;
      expect(Math.abs(eager.multiply(direction).sum().item() - expected)).toBeLessThan(
        1e-6 * (1 + Math.abs(expected)),
      );
    }
  };
  await fc.assert(fc.property(programs, agrees), { numRuns: 60, seed: 1 });
});
