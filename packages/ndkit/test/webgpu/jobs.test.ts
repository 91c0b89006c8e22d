// Each kind of shader against the cpu, at sizes around its workgroups, tiles and passes.
import * as nd from "ndkit";
import { test } from "vitest";
import { below, normal, onEachDriver, whole } from "./compare.ts";

const CLOSE = 2e-6;

onEachDriver(({ same }) => {
  test("maps follow strides and broadcast", () =>
    same(
      (a, b) => [a.T.add(b).multiply(2), a.slice("::-1", "1::2").abs(), a.greater(0)],
      [normal(19, 27), normal(19)],
    ));

  test.each(["bool", "int8", "uint16", "bfloat16", "int64"])(
    "a write to some %s items leaves their neighbours",
    (dtype) =>
      same(
        (target, source) => {
          target.slice("1::3").assign(source);
          return target;
        },
        [below(2, 901).astype(dtype), below(100, 300).astype(dtype)],
      ),
  );

  test.each([
    [[1]],
    [[5]],
    [[1025]],
    [[40_000]],
    [[3, 17_000]],
    [[300, 33]],
    [[2100, 5]],
    [[1030, 18]],
    [[5, 70, 3]],
  ])("reductions of shape %j", (shape) =>
    same(
      (x) => [
        x.sum(),
        x.sum({ axis: 0 }),
        x.max({ axis: -1 }),
        x.argmin({ axis: 0 }),
        x.argmax(),
        x.greater(0).sum(),
      ],
      [whole(...shape)],
    ),
  );

  test("reductions over axes that lie apart, of a transposed view", () =>
    same(
      (x) => [x.T.sum({ axis: [0, 2] }), x.slice(":", "1:", "::2").sum({ axis: [1, 2] })],
      [whole(40, 150, 250)],
    ));

  test.each([3, 200, 1500])("rows of %i feed their reductions to later steps", (length) =>
    same(
      (x) => [nd.softmax(x), nd.layerNorm(x), nd.logSoftmax(x.T), nd.rmsNorm(x)],
      [normal(7, length)],
      CLOSE,
    ),
  );

  test.each([1, 128, 129, 17_000])("running totals of %i items", (length) =>
    same(
      (x) => {
        const signs = nd.where(x.less(0), -1, 1).astype("float32");
        return [
          nd.cumulativeSum(x, { axis: 1 }),
          nd.cumulativeProd(signs, { axis: 1 }),
          signs.prod({ axis: 1 }),
          signs.astype("int8").prod({ axis: 1 }),
        ];
      },
      [whole(2, length, 2)],
    ),
  );

  test.each([2, 128, 129, 1025, 9000])("sorting %i items is stable", (length) =>
    same(
      (x) => [
        nd.sort(x),
        nd.argsort(x, { descending: true }),
        ...Object.values(nd.topk(x, Math.min(length, 5))),
      ],
      [below(50, 2, length).astype("float32")],
    ),
  );

  test.each([1, 100, 3000])("%i picks that meet are written and added in order", (count) =>
    same(
      (table, picks, values) => {
        const [written, added] = [table.copy(), table.copy()];
        written.put([picks], values);
        nd.addAt(added, [picks], values);
        return [nd.take(table, picks, { axis: 0 }), written, added];
      },
      [normal(9, 3), below(18, count).subtract(9n), normal(count, 3)],
    ),
  );

  test("thousands of picks may meet at one item", () =>
    same(
      (totals, picks, values) => {
        nd.addAt(totals, [picks], values);
        return totals;
      },
      [whole(2, 3), below(2, 6000), whole(6000, 3)],
    ));

  test.each([
    [1, 1, 1],
    [1, 260, 132],
    [5, 37, 70],
    [70, 36, 3],
    [20, 16, 20],
    [65, 33, 67],
    [68, 40, 72],
    [12, 2100, 12],
    [1, 9000, 1],
    [3, 5, 1400],
  ])("products of [%i, %i] by %i columns, in each layout", (rows, depth, columns) =>
    same(
      (a, b) => [a.matmul(b), a.matmul(b.T.copy().T), a.T.copy().T.matmul(b)],
      [whole(rows, depth), whole(depth, columns)],
    ),
  );

  test("large tiles", () => same((a, b) => a.matmul(b), [whole(32, 132, 20), whole(32, 20, 130)]));

  test("a product of a matrix with itself, and from an odd offset", () =>
    same((a) => [a.matmul(a.T), a.slice(":", "1:21").matmul(a.slice(":20"))], [whole(24, 24)]));

  test.each(["float16", "bfloat16", "int8", "int32", "int64"])("products of %s", (dtype) =>
    same(
      (a, b) => [a.matmul(b), a.at(0).astype("float32").matmul(b)],
      [whole(12, 36).astype(dtype), whole(36, 12).astype(dtype)],
    ),
  );

  test("70,000 small products", () =>
    same((a, b) => a.matmul(b), [whole(70_000, 2, 2), whole(70_000, 2, 2)]));

  test.each([
    [{ padding: 1 }, [10, 4, 3, 3]],
    [{ stride: 2, dilation: [2, 1], groups: 2, padding: [0, 2] }, [6, 2, 2, 3]],
    [{ groups: 4 }, [4, 1, 3, 3]],
  ])("convolution with %j, and its gradients", (options, shape) =>
    same(
      (x, w) => {
        const loss = ([images, filters]) => nd.conv2d(images, filters, options).square().sum();
        return [nd.conv2d(x, w, options), ...nd.grad(loss)([x, w])];
      },
      [whole(3, 4, 9, 8), whole(...shape)],
    ),
  );

  test.each([1, 12])("a cotangent of zero wins against an infinity, in a product of %i rows", (rows) =>
    same(
      (x, w) => nd.grad((own) => own.matmul(w).slice(":", "1:").sum())(x),
      [
        whole(rows, 10),
        nd.concat([nd.full([10, 1], Infinity, { dtype: "float32" }), whole(10, 35)], { axis: 1 }),
      ],
    ),
  );

  test.each([
    ["q4_0", 18],
    ["q4_1", 20],
    ["q5_0", 22],
    ["q5_1", 24],
    ["q8_0", 34],
    ["q2_k", 84],
    ["q3_k", 110],
    ["q4_k", 144],
    ["q5_k", 176],
    ["q6_k", 210],
  ])("linear and embedding decode %s", (format, bytes) => {
    // Every other byte is kept small, so that no float16 scale is infinite.
    const data = nd.bitwiseAnd(below(2 ** 16, 11, bytes), 0xb3ffn).astype("uint16");
    const blocks = nd.view(data, "uint8").reshape([11, 2 * bytes]);
    const { shape } = new nd.QuantizedMatrix(blocks, { format });
    return same(
      (x, own, picks) => {
        const weights = new nd.QuantizedMatrix(own, { format });
        // The cpu's own product rounds x.
        const multiply = (rows) => nd.linear(rows, x.device === "cpu" ? weights.dequantize() : weights);
        return [multiply(x.at(0)), nd.embedding(picks, weights), ...(format === "q4_k" ? [multiply(x)] : [])];
      },
      [normal(9, shape[1]), blocks, below(11, 3)],
      CLOSE,
    );
  });
});
