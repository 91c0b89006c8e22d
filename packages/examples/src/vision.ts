// The work on either side of an object detector: turning photos into its input, and thinning out the boxes it finds.
import * as nd from "ndkit";

// The statistics of ImageNet's red, green and blue, which most vision models expect.
const MEAN = [0.485, 0.456, 0.406];
const SPREAD = [0.229, 0.224, 0.225];

/** uint8 `[height, width, 3]` photos of any sizes, as one normalised float32 `[photos, 3, ...size]` batch. */
export function prepare(photos: nd.NDArray[], size: [number, number]): nd.NDArray {
  const planes = photos.map((photo) => {
    const channels = nd.divide(photo.permuteDims([2, 0, 1]), 255, { dtype: "float32" });
    return nd.resize(channels, size, { mode: "bilinear", antialias: true });
  });
  const perChannel = (values: number[]) => nd.array(values, { dtype: "float32", shape: [3, 1, 1] });
  return nd.stack(planes).subtract(perChannel(MEAN)).divide(perChannel(SPREAD));
}

/** The area between top left and bottom right corners, or 0 if they cross. */
function area(from: nd.NDArray, to: nd.NDArray): nd.NDArray {
  return nd.prod(to.subtract(from).maximum(0), { axis: -1 });
}

/**
 * Non-maximum suppression over `[left, top, right, bottom]` boxes. It gives the rows to keep, best first, and drops
 * each box whose intersection with a kept one is more than `limit` of their union.
 */
export function suppress(boxes: nd.NDArray, scores: nd.NDArray, limit: number): number[] {
  const [from, to] = nd.split(boxes, 2, { axis: 1 });
  const areas = area(from, to);
  const kept: number[] = [];
  let waiting: nd.NDArray = nd.argsort(scores, { descending: true });
  while (waiting.size > 0) {
    const best = waiting.at(0).toNumber();
    const rest = waiting.slice("1:");
    kept.push(best);
    const shared = area(from.index(rest).maximum(from.at(best)), to.index(rest).minimum(to.at(best)));
    const union = areas.index(rest).add(areas.at(best)).subtract(shared);
    waiting = rest.index(shared.lessEqual(union.multiply(limit)));
  }
  return kept;
}

if (import.meta.main) {
  const photo = nd.random.defaultRng(1).integers({ high: 256, shape: [480, 640, 3], dtype: "uint8" });
  const batch = prepare([photo], [224, 224]);
  console.log(`the model's input is ${batch.dtype} [${batch.shape.join(", ")}]`);

  const boxes = nd.array([
    [10, 10, 60, 60],
    [12, 8, 62, 58],
    [100, 90, 150, 170],
    [98, 95, 149, 168],
  ]);
  console.log(`boxes kept: ${suppress(boxes, nd.array([0.8, 0.9, 0.7, 0.6]), 0.5).join(", ")}`);
}
