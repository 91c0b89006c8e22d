// Convolution, pooling and attention, with their gradients, against PyTorch on every backend. The geometries are random.
import * as nd from "ndkit";
import { expect, test } from "vitest";
import { difference, everyBackend, pick, RawArray, seed, uniform } from "../src/index.ts";
import { arrayFrom, describeWithTorch, layouts, snakeCase } from "./torch.ts";

const RUNS = Number(process.env.NDKIT_TEST_RUNS ?? 40);

const SETUP = `
def with_gradients(source, *arrays, **options):
    """Works in float64. Gives the result, a cotangent of small integers, and the gradients."""
    inputs = [torch.tensor(array, dtype=torch.float64, requires_grad=True) for array in arrays]
    parts = differentiate(source, inputs, lambda shape: torch.randint(-2, 3, shape), **options)
    return [part.astype(arrays[0].dtype) for part in parts]

def attend(q, k, v, added=0, causal=False, mask=None, scale=None):
    queries, keys = q.shape[-2], k.shape[-2]
    seen = torch.ones(queries, keys, dtype=torch.bool).tril(keys - queries if causal else keys)
    seen = seen if mask is None else seen & torch.tensor(mask)
    bias = torch.where(seen, 0.0, -torch.inf).double() + added
    is_grouped = k.ndim > 2 and k.shape[-3] < q.shape[-3]
    return F.scaled_dot_product_attention(q, k, v, bias, scale=scale, enable_gqa=is_grouped)
`;

const byName = { ...nd };
const rng = nd.random.defaultRng(1);
const between = (low, high) => low + Math.floor(uniform() * (high - low + 1));
const each = (axes, make) => Array.from({ length: axes }, (_, axis) => make(axis));

const channelsLast = (x) =>
  nd.moveaxis(nd.moveaxis(x, Math.min(1, x.ndim - 1), -1).copy(), -1, Math.min(1, x.ndim - 1));
const { dense, transposed, reversed, spaced } = layouts;
const inAnyLayout = (x) => pick([dense, dense, transposed, reversed, channelsLast, spaced])(x);

/** Sums of their products are exact, and their peaks often tie. */
const wholes = (dtype, shape) => rng.integers({ low: -3, high: 4, shape, dtype: "int32" }).astype(dtype);

describeWithTorch(SETUP, (torch) => {
  /** `f` and the Python function both take the inputs and then the options. */
  async function compare(f, source, inputs, options, ulps = 0) {
    const spelt = Object.entries(options).map(([name, value]) => [
      snakeCase(name),
      value instanceof nd.NDArray ? RawArray.of(value) : value,
    ]);
    const answer = await torch().ask(
      "with_gradients",
      [source, ...inputs.map(RawArray.of)],
      Object.fromEntries(spelt),
    );
    const label = JSON.stringify([
      source,
      inputs[0].dtype,
      inputs.map(({ shape }) => shape),
      { ...options, mask: options.mask?.shape },
    ]);
    if (answer.refusal !== undefined) {
      expect(() => f(...inputs, options), `${label}: ${answer.refusal}`).toThrow(nd.ShapeError);
      return false;
    }
    const [result, given, ...gradients] = answer.value;
    const cotangent = arrayFrom(given);
    for (const settings of everyBackend()) {
      nd.configure(settings);
      const { value, pullback } = nd.vjp((own) => f(...own, options), inputs.map(inAnyLayout));
      const found = [value, f(...inputs.map(inAnyLayout), options), ...pullback(inAnyLayout(cotangent))];
      const tolerance = { ulps, normwise: true, floor: 1 };
      const problems = [result, result, ...gradients].map((expected, i) =>
        difference(found[i], expected, tolerance),
      );
      expect(problems, `${label} on ${settings.isa}`).toEqual(problems.map(() => undefined));
    }
    return true;
  }

  /** Most of the draws must be ones that PyTorch accepts. */
  async function compareMany(name, draw) {
    seed(`${name}${process.env.NDKIT_TEST_SEED ?? ""}`);
    let accepted = 0;
    for (let run = 0; run < RUNS; run++) accepted += await draw(pick(["float32", "float64"]));
    expect(accepted).toBeGreaterThan(RUNS / 2);
  }

  const convolve = (name, dtype, x, w, options) => {
    const filters = name === "convTranspose2d" ? w[1] * (options.groups ?? 1) : w[0];
    const inputs = [x, w, [filters]].map((shape) => wholes(dtype, shape));
    const f = (images, weight, bias, own) => byName[name](images, weight, { ...own, bias });
    return compare(f, `F.${snakeCase(name)}`, inputs, options);
  };

  test.each(["conv1d", "conv2d", "convTranspose2d"])("%s", (name) =>
    compareMany(name, (dtype) => {
      const axes = name === "conv1d" ? 1 : 2;
      const [groups, channels, filters] = [pick([1, 1, 2, 5]), pick([1, 1, 3, 8]), pick([1, 2, 7, 13])];
      const [stride, dilation] = [
        [1, 1, 2, 3, 4],
        [1, 1, 1, 2, 6],
      ].map((choices) => each(axes, () => pick(choices)));
      const options = { stride, dilation, groups, padding: each(axes, () => pick([0, 0, 1, 2, 5])) };
      const taps = each(axes, () => pick([1, 1, 2, 3, 3, 5]));
      const x = [
        ...pick([[], [1], [3]]),
        groups * channels,
        ...each(axes, () => between(1, axes === 1 ? 150 : 24)),
      ];
      if (name === "convTranspose2d") {
        const outputPadding = stride.map((own, axis) => between(0, Math.max(own, dilation[axis]) - 1));
        return convolve(name, dtype, x, [groups * channels, filters, ...taps], { ...options, outputPadding });
      }
      const same = uniform() < 0.15 ? { stride: 1, padding: "same" } : {};
      return convolve(name, dtype, x, [groups * filters, channels, ...taps], { ...options, ...same });
    }),
  );

  test.each([
    ["several tiles of one image", "conv2d", [2, 3, 70, 150], [5, 3, 3, 3], { padding: 1 }],
    ["many small images", "conv2d", [45, 5, 7, 7], [9, 5, 3, 3], { padding: 1 }],
    [
      "blocks of channels and filters",
      "conv2d",
      [3, 75, 9, 8],
      [79, 75, 3, 3],
      { padding: 1, stride: [1, 2] },
    ],
    ["one tap", "conv2d", [2, 135, 37, 35], [27, 135, 1, 1], {}],
    ["depthwise", "conv2d", [5, 70, 15, 17], [70, 1, 3, 3], { padding: 1, groups: 70 }],
    ["depthwise and strided", "conv2d", [3, 9, 61, 47], [9, 1, 5, 5], { padding: 2, groups: 9, stride: 2 }],
    ["patches", "conv2d", [2, 3, 32, 48], [10, 3, 16, 16], { stride: 16 }],
    ["a long stride", "conv1d", [2, 3, 1003], [4, 3, 150], { stride: 64, padding: 37 }],
    ["taps far apart", "conv1d", [2, 4, 9000], [6, 4, 3], { dilation: 2048, padding: 2048 }],
    ["a long filter", "conv1d", [1, 1, 3000], [1, 1, 700], { padding: "same" }],
    ["an empty batch", "conv2d", [0, 2, 5, 5], [3, 2, 3, 3], {}],
  ])("a convolution with %s", async (_, name, x, w, options) => {
    expect(await convolve(name, "float32", x, w, options)).toBe(true);
  });

  test.each(["maxPool1d", "maxPool2d", "avgPool1d", "avgPool2d"])("%s", (name) =>
    compareMany(name, (dtype) => {
      const axes = name.endsWith("1d") ? 1 : 2;
      const size = each(axes, () => pick([1, 2, 2, 3, 3, 4, 11]));
      const own = name.startsWith("max")
        ? { dilation: each(axes, () => pick([1, 1, 1, 2])) }
        : { countIncludePad: uniform() < 0.5 };
      const options = {
        ...own,
        ...(uniform() < 0.6 ? { stride: each(axes, () => between(1, 4)) } : {}),
        padding: size.map((taps) => pick([0, between(0, taps >> 1)])),
        ceilMode: uniform() < 0.3,
      };
      const x = wholes(dtype, [...pick([[], [3]]), pick([1, 9]), ...each(axes, () => between(12, 37))]);
      const source = `lambda x, **options: F.${snakeCase(name)}(x, [${size}], **options)`;
      return compare(
        (items, given) => byName[name](items, size, given),
        source,
        [x],
        options,
        name.startsWith("max") ? 0 : 16,
      );
    }),
  );

  test.each(["adaptiveMaxPool1d", "adaptiveMaxPool2d", "adaptiveAvgPool1d", "adaptiveAvgPool2d"])(
    "%s",
    (name) =>
      compareMany(name, (dtype) => {
        const axes = name.endsWith("1d") ? 1 : 2;
        const size = each(axes, () => pick([1, 1, 2, 3, 7]));
        const x = wholes(dtype, [...pick([[], [3]]), 4, ...each(axes, () => between(1, 30))]);
        const source = `lambda x: F.${snakeCase(name)}(x, [${size}])`;
        return compare((items) => byName[name](items, size), source, [x], {}, name.includes("Max") ? 0 : 16);
      }),
  );

  const attend = (dtype, [batch, heads, keyHeads], [queries, keys, width, valueWidth], causal, masking) => {
    const normal = (...shape) => rng.normal({ shape, dtype });
    const inputs = [
      normal(...batch, heads, queries, width),
      normal(...batch, keyHeads, keys, width),
      normal(...batch, keyHeads, keys, valueWidth),
    ];
    const options = { causal, ...(uniform() < 0.3 ? { scale: 0.3 } : {}) };
    const shape = [...batch, heads, queries, keys]
      .map((length) => pick([1, length, length]))
      .slice(pick([0, -2, -1]));
    if (masking === "bools") options.mask = rng.random({ shape }).less(0.7);
    if (masking !== "floats") return compare(nd.attention, "attend", inputs, options, 64);
    const f = (q, k, v, mask, own) => nd.attention(q, k, v, { ...own, mask });
    return compare(f, "attend", [...inputs, normal(...shape)], options, 64);
  };

  test("attention", () =>
    compareMany("attention", (dtype) => {
      const keyHeads = pick([1, 2, 3]);
      const queries = pick([1, 1, 2, 17, 70]);
      const lengths = [queries, pick([queries, queries, 1, 5, 131]), pick([1, 8, 19]), pick([1, 8, 19])];
      const stack = [pick([[], [2], [2, 1]]), keyHeads * pick([1, 1, 3]), keyHeads];
      return attend(dtype, stack, lengths, uniform() < 0.5, pick(["none", "bools", "floats"]));
    }));

  test.each([
    ["heads", [[3], 10, 5], [130, 140, 8, 8], false, "floats"],
    ["queries", [[], 2, 1], [700, 900, 8, 4], false, "bools"],
    ["causal queries", [[2], 2, 2], [300, 333, 16, 16], true, "floats"],
    ["causal queries, of which some see nothing", [[], 1, 1], [300, 100, 4, 4], true, "none"],
  ])("attention in several blocks of %s", async (_, ...call) => {
    expect(await attend("float32", ...call)).toBe(true);
  });
});
