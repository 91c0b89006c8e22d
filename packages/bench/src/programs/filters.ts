// Loops over tiny matrices, where the cost of a call decides. Observations come one array at a time, as from a
// stream, and the scale changes how many there are.
import * as nd from "ndkit";
import { sigmoid } from "./learning.ts";
import { type Program, within } from "./program.ts";

/** The letters are the usual ones: transition, observation model, and the covariance of each one's noise. */
function kalman(...[F, H, Q, R, x, P, ...observations]: nd.NDArray[]): nd.NDArray[] {
  for (const z of observations) {
    x = F.matmul(x);
    P = F.matmul(P).matmul(F.T).add(Q);
    const gain = P.matmul(H.T).matmul(nd.linalg.inv(H.matmul(P).matmul(H.T).add(R)));
    x = x.add(gain.matmul(z.subtract(H.matmul(x))));
    P = P.subtract(gain.matmul(H).matmul(P));
  }
  return [x, P];
}

function lstm(...[inputWeights, hiddenWeights, bias, h, c, ...sequence]: nd.NDArray[]): nd.NDArray[] {
  const n = h.shape[1];
  for (const x of sequence) {
    const gates = x.matmul(inputWeights).add(h.matmul(hiddenWeights)).add(bias);
    const [input, forget, candidate, output] = [0, 1, 2, 3].map((i) =>
      gates.slice(":", nd.span(i * n, (i + 1) * n)),
    );
    c = sigmoid(forget).multiply(c).add(sigmoid(input).multiply(candidate.tanh()));
    h = sigmoid(output).multiply(c.tanh());
  }
  return [h, c];
}

export const filters: Program[] = [
  {
    name: "Kalman filter, f64 6 states, 101 steps",
    inputs: (draw) => [
      // Three positions, which are observed, and their velocities.
      nd.eye(6).add(nd.eye(6, 6, { k: 3 }).multiply(0.1)),
      nd.eye(3, 6),
      nd.eye(6).multiply(0.01),
      nd.eye(3).multiply(0.25),
      nd.zeros(6),
      nd.eye(6),
      ...nd.unstack(draw.normal("float64", [...draw.scaled(101), 3]).cumulativeSum({ axis: 0 })),
    ],
    ndkit: kalman,
    python: "kalman",
    loop: "jitted step",
    tolerance: within(256),
  },
  {
    name: "LSTM, 5 × 47 units, 61 steps",
    inputs: (draw) => [
      ...[[29, 4 * 47], [47, 4 * 47], [4 * 47], [5, 47], [5, 47]].map((shape) =>
        draw.normal("float32", shape, 0.15),
      ),
      ...nd.unstack(draw.normal("float32", [...draw.scaled(61), 5, 29])),
    ],
    ndkit: lstm,
    python: "lstm",
    loop: "jitted step",
    tolerance: within(32),
  },
];
