// Random expressions on a variable `x`. Functions that read a NaN's sign or payload are left out, since neither is
// promised.
import { DTYPES, INTEGERS, json, sameShape } from "./draft.ts";

const COMPARISONS = "equal notEqual less lessEqual greater greaterEqual";
const BITWISE = "bitwiseAnd bitwiseOr bitwiseXor";
const CURVES =
  "exp expm1 log log1p log2 log10 sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh";

/** For each kind of dtype, lists of functions. The plain arithmetic comes often, as it does in programs. */
const UNARY = {
  float: [
    "abs negative square positive sin tanh",
    "abs negative square sign reciprocal floor ceil trunc round nanToNum",
    "isnan isinf isfinite relu sigmoid erf gelu real imag conj",
    CURVES,
  ],
  integer: ["abs negative square sign bitwiseInvert", "positive round reciprocal logicalNot sqrt tanh"],
  bool: ["logicalNot bitwiseInvert abs"],
  complex: ["abs real imag conj negative square sign reciprocal isnan isfinite", CURVES],
};
const ARITHMETIC = "add subtract multiply";
const BINARY = {
  float: [
    ...Array(4).fill(`${ARITHMETIC} add divide`),
    "maximum minimum",
    COMPARISONS,
    "pow atan2 hypot logaddexp nextafter floorDivide remainder isclose logicalAnd",
  ],
  integer: [
    ...Array(3).fill(ARITHMETIC),
    `${BITWISE} bitwiseLeftShift bitwiseRightShift`,
    "maximum minimum divide floorDivide remainder pow",
    COMPARISONS,
  ],
  bool: ["logicalAnd logicalOr logicalXor", `${BITWISE} add multiply equal notEqual maximum`],
  complex: [ARITHMETIC, `${ARITHMETIC} divide pow equal notEqual`],
};

const axisOf = (d, x) => d.between(0, x.ndim - 1);
const mask = (d, x) =>
  x.kind === "bool" ? x : `nd.${x.kind === "complex" ? "notEqual" : "greater"}(${x}, ${d.pick("0 1")})`;

export const maskFor = (d, x) =>
  d.array(({ dtype, shape }) => dtype === "bool" && sameShape(shape, x.shape)) ?? mask(d, x);

export const indicesFor = (d, length, count) =>
  `nd.arange(${count}, { dtype: "int32" }).multiply(7n).remainder(${length + Number(d.chance(0.05))}n)`;

const unary = (d, x) => `nd.${d.pick(d.pick(UNARY[x.kind]))}(${x})`;

/** `options` is text such as `, { out }`. */
export function binary(d, x, options = "", y = d.partner(x)) {
  return `nd.${d.pick(d.pick(BINARY[x.kind]))}(${d.shuffled([x, y]).join(", ")}${options})`;
}

/** The steps between have no names, so nothing keeps them. */
function chain(d, x) {
  const step = () =>
    `.${d.pick(x.kind === "bool" ? "logicalAnd logicalOr notEqual" : ARITHMETIC)}(${d.partner(x)})`;
  return x + Array.from({ length: d.pick([2, 2, 3, 5, d.repeats > 1 ? 4 : 40]) }, step).join("");
}

export const maps = [
  [6, unary],
  [12, binary],
  [4, chain],
  [3, (d, x) => `${x}.astype("${d.pick(DTYPES)}")`],
  [3, (d, x) => `nd.where(${maskFor(d, x)}, ${d.shuffled([x, d.partner(x)]).join(", ")})`],
  [1, (d, x) => `nd.clip(${x}, ${d.partner(x)}, ${d.scalar(x.kind)})`],
  [1, (d, x) => `nd.${d.pick(ARITHMETIC)}(${x}, ${d.partner(x)}, { dtype: "${x.dtype}" })`],
  [1, (d, x) => (x.kind === "float" ? `nd.${d.pick("complex copysign")}(${x}, -2)` : `${x}.copy()`)],
];

/** Several slices of one shape, each shifted, stepped or reversed in its own way. */
export function windows(d, x, count) {
  const axes = x.shape.map((n) => {
    const step = d.pick([1, 1, 1, 1, 1, 2, 3]);
    const span = Math.max(1, n - d.pick([0, 1, 2, 2, 5]));
    return { n, step, span: span - ((span - 1) % step) };
  });
  const item = ({ n, step, span }) => {
    const first = d.between(0, Math.max(0, n - span));
    if (d.chance(0.85)) return `${first}:${first + span}:${step}`;
    return `${first + span - 1}:${first > 0 ? first - 1 : ""}:-${step}`;
  };
  return Array.from({ length: count }, () => `${x}.slice(${json(axes.map(item)).slice(1, -1)})`);
}

export function stencil(d, x, count = d.between(2, 5)) {
  const join = (total, next) => `${total}.${x.kind === "bool" ? "notEqual" : d.pick(ARITHMETIC)}(${next})`;
  const [target, ...sources] = windows(d, x, count + 1);
  return { target, value: sources.reduce(join) };
}

function reshape(d, x) {
  const factors = [2, 3, 5, 7, 9, 11, ...x.shape].filter((n) => n > 0 && x.size % n === 0);
  return `${x}.reshape(${json(d.chance(0.3) || factors.length === 0 ? [-1] : d.shuffled([d.pick(factors), -1]))})`;
}

/** Both dtypes are integers, or both are made of the same floats, so no write through one shows a NaN's bits. */
function bitcast(d, x) {
  const pairs = { float32: "complex64", float64: "complex128", complex64: "float32", complex128: "float64" };
  const twin = x.dtype.startsWith("u") ? x.dtype.slice(1) : `u${x.dtype}`;
  const integer = d.pick([twin, twin, "uint8", d.pick(INTEGERS)]);
  return `${x}.view("${x.kind === "integer" ? integer : (pairs[x.dtype] ?? x.dtype)}")`;
}

function row(d, x) {
  const axis = axisOf(d, x);
  const index = d.repeats > 1 ? `i % ${x.shape[axis]}` : d.between(0, x.shape[axis] - 1);
  return `${x}.slice(${'":", '.repeat(axis)}${index}, "...")`;
}

/** These share the memory of `x`, where its layout allows. */
export const views = [
  [6, (d, x) => windows(d, x, 1)[0]],
  [3, (d, x) => `${x}.permuteDims(${json(d.shuffled([...x.shape.keys()]))})`],
  [3, reshape],
  [2, bitcast],
  [2, row],
  [1, (d, x) => `nd.flip(${x}, { axis: ${axisOf(d, x)} })`],
  [1, (d, x) => `${x}.expandDims(${d.between(0, x.ndim)})`],
];

export function broadcast(d, x) {
  const length = x.size > 2000 ? d.between(2, 3) : Math.ceil(12_000 / (x.size || 1)) | 1;
  if (d.chance(0.5)) return `nd.broadcastTo(${x}, ${json([length, ...x.shape])})`;
  return `nd.broadcastTo(${x}.expandDims(-1), ${json([...x.shape, length])})`;
}

/** Between floats and integers, with no name for the side through which a NaN could come or go. */
function reinterpret(d, x) {
  const bits = /(16|32|64)$/.exec(x.dtype)?.[0];
  if (bits === undefined || x.kind === "complex") return `nd.${d.pick("real imag")}(${x})`;
  if (x.kind === "integer") return `${x}.view("float${bits}").multiply(0.5)`;
  return `nd.where(nd.isnan(${x}), 1, ${x}).view("${d.pick("int uint")}${bits}")`;
}

function pad(d, x) {
  const widths = x.shape.map((n) => [0, 1].map(() => d.pick([0, 1, 1, 2, n < 9 ? n + 2 : 3])));
  const mode = d.pick("constant value edge reflect symmetric wrap");
  const option = mode === "value" ? `constantValues: ${d.scalar(x.kind)}` : `mode: "${mode}"`;
  return `nd.pad(${x}, ${json(widths)}, { ${option} })`;
}

function join(d, x) {
  const alike = () => d.array(({ shape }) => sameShape(shape, x.shape));
  const parts = d.shuffled([x, alike(), ...(d.chance(0.3) ? [alike()] : [])]);
  return `nd.${d.pick("concat concat stack")}([${parts.join(", ")}], { axis: ${d.pick([axisOf(d, x), -1])} })`;
}

function roll(d, x) {
  const shift =
    d.repeats > 1 && d.chance(0.3) ? "i % 3 - 1" : d.pick([1, -1, 1, -1, 0, d.between(-300, 300)]);
  return `nd.roll(${x}, ${shift}${d.chance(0.85) ? `, { axis: ${axisOf(d, x)} }` : ""})`;
}

/** Every item of one axis against every item of another array. */
function outer(d, x) {
  const other = d.input(d.sample([d.between(2, 33), x.shape.at(-1)], x.dtype));
  const rows = Math.ceil(30_000 / (other?.size || 1));
  return `${x}.reshape([-1, 1, ${x.shape.at(-1)}]).slice(":${rows}").${d.pick(ARITHMETIC)}(${other ?? 1})`;
}

export const rearrangements = [
  [4, pad],
  [3, join],
  [4, roll],
  [5, (d, x) => stencil(d, x).value],
  [2, reinterpret],
  [2, outer],
  [1, (d, x) => `nd.tile(${x}, ${json(x.shape.map(() => d.between(1, 2)))})`],
  [1, (d, x) => `nd.repeat(${x}, 2, { axis: ${axisOf(d, x)} })`],
  [2, (d, x) => `nd.diff(${x}, { axis: ${axisOf(d, x)}, n: ${d.between(1, 2)} })`],
  [1, (d, x) => `nd.${x.ndim > 1 ? d.pick("tril triu") : "flatten"}(${x})`],
];

function reduction(d, x, keepdims = d.chance(0.4)) {
  const common = ["sum sum mean", "std var linalg.vectorNorm prod any all countNonzero"];
  const ordered = ["sum mean max min", "max min argmax argmin"];
  const real = ["mean std var", "logsumexp nansum nanmean nanmax nanstd"];
  const name = d.pick(
    d.pick([...common, ...(x.kind === "complex" ? [] : ordered), ...(x.kind === "float" ? real : [])]),
  );
  const some = [...x.shape.keys()].filter(() => d.chance(0.6));
  const axis = d.pick([undefined, -1, axisOf(d, x), axisOf(d, x), name.startsWith("arg") ? 0 : some]);
  return `nd.${name}(${x}, { ${axis === undefined ? "" : `axis: ${json(axis)}, `}keepdims: ${keepdims} })`;
}

export const reductions = [
  [4, reduction],
  [3, (d, x) => binary(d, x, "", reduction(d, x, true))],
  [1, (d, x) => `nd.${d.pick("softmax logSoftmax layerNorm normalize")}(${x}, { axis: ${axisOf(d, x)} })`],
];

function product(d, x) {
  const other = d.input(d.sample([x.shape.at(-1), ...d.pick([[], [d.between(2, 9)]])], x.dtype));
  return d.chance(0.7) ? `${x}.matmul(${other ?? x})` : `nd.vecdot(${x}, ${x})`;
}

function take(d, x) {
  const axis = axisOf(d, x);
  return `${x}.take(${indicesFor(d, x.shape[axis], x.shape[axis])}, { axis: ${axis} })`;
}

/** These end a fused loop, and read what it has stored. */
export const barriers = [
  [3, product],
  [2, take],
  [
    2,
    (d, x) => `nd.${d.pick("cumulativeSum cumulativeSum cumulativeProd")}(${x}, { axis: ${axisOf(d, x)} })`,
  ],
  [2, (d, x) => `nd.${d.pick("sort argsort")}(${x}, { axis: ${axisOf(d, x)} })`],
  [1, (d, x) => `${x}.index(${maskFor(d, x)})`],
];
