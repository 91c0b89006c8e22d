// Principal components and k-means, for a matrix with a row for each observation.
import * as nd from "ndkit";

const RESTARTS = 10;
const MAX_STEPS = 300;

/** Puts each column's mean in the place of its NaNs. */
export function fillMissing(x: nd.NDArray): nd.NDArray {
  return nd.where(nd.isnan(x), nd.nanmean(x, { axis: 0 }), x);
}

/** Gives each column mean 0 and standard deviation 1, so that its unit does not matter. None may be constant. */
export function standardize(x: nd.NDArray): nd.NDArray {
  const centred = x.subtract(x.mean({ axis: 0 }));
  return centred.divide(nd.linalg.vectorNorm(centred, { axis: 0 })).multiply(Math.sqrt(x.shape[0]));
}

export interface Components {
  /** As rows of length 1, each with its largest weight positive. */
  readonly directions: nd.NDArray;
  /** The fraction of the variance that lies along each, descending. */
  readonly shares: nd.NDArray;
  /** Where each observation lies along each. */
  readonly scores: nd.NDArray;
}

/** The columns of `x` must have mean 0. */
export function principalComponents(x: nd.NDArray): Components {
  const { S, Vh } = nd.linalg.svd(x, { fullMatrices: false });
  const largest = nd.takeAlongAxis(Vh, Vh.abs().argmax({ axis: 1, keepdims: true }), { axis: 1 });
  const directions = Vh.multiply(nd.sign(largest));
  const variances = nd.square(S);
  return { directions, shares: variances.divide(variances.sum()), scores: x.matmul(directions.T) };
}

export interface Clusters {
  /** The cluster of each observation. */
  readonly labels: nd.NDArray;
  /** The sum of the squared distances from the observations to their centres. */
  readonly inertia: number;
}

function squaredDistances(x: nd.NDArray, point: nd.NDArray): nd.NDArray {
  const gaps = x.subtract(point);
  return nd.vecdot(gaps, gaps);
}

/** k-means++: a row is likelier to be the next centre the further it is from those so far. */
function firstCentres(x: nd.NDArray, k: number, rng: nd.random.Generator): nd.NDArray[] {
  const centres = [rng.choice(x)];
  let nearest = squaredDistances(x, centres[0]);
  while (centres.length < k && nd.any(nearest)) {
    const centre = rng.choice(x, { p: nearest.divide(nearest.sum()) });
    centres.push(centre);
    nearest = nd.minimum(nearest, squaredDistances(x, centre));
  }
  return centres;
}

/** Lloyd's method: each row joins its nearest centre, and each centre moves to the mean of its rows. */
function lloyd(x: nd.NDArray, centres: nd.NDArray[]): Clusters {
  let previous: nd.NDArray | undefined;
  for (let step = 1; ; step++) {
    const distances = nd.stack(centres.map((centre) => squaredDistances(x, centre)));
    const labels = distances.argmin({ axis: 0 });
    if (step === MAX_STEPS || (previous !== undefined && nd.arrayEqual(labels, previous))) {
      return { labels, inertia: distances.min({ axis: 0 }).sum().toNumber() };
    }
    previous = labels;
    centres = centres.map((centre, label) => {
      const members = x.index(labels.equal(label));
      return members.size > 0 ? members.mean({ axis: 0 }) : centre;
    });
  }
}

/** The best of several seeded attempts. There are fewer than `k` clusters if fewer rows differ. */
export function kMeans(x: nd.NDArray, k: number, seed: number): Clusters {
  const rng = nd.random.defaultRng(seed);
  const attempts = Array.from({ length: RESTARTS }, () => lloyd(x, firstCentres(x, k, rng)));
  return attempts.reduce((best, attempt) => (attempt.inertia < best.inertia ? attempt : best));
}
