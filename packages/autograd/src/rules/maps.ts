// The rule of each elementwise and auxiliary row. At ties and kinks, the derivative is the one that PyTorch chooses.
import type { Gradient, Mapping, View } from "@ndkit/engine";
import {
  type AuxiliaryName,
  cached,
  type ElementwiseName,
  type MapKernel,
  workingDType,
} from "@ndkit/kernels";
import { isComplexDType, isInexact, type NumericDType } from "@ndkit/primitives";
import { A, B, C, type Formula, G, ifComplex, mapRule, type Partials, rows, slope, Y } from "./formula.ts";
import { interpolateRule } from "./interpolate.ts";

const {
  abs,
  add,
  conj,
  cos,
  cosh,
  divide,
  equal,
  exp,
  floorDivide,
  geluSlope,
  greater,
  greaterEqual,
  imag,
  isfinite,
  isnan,
} = rows;
const {
  less,
  lessEqual,
  log,
  logicalAnd,
  logicalOr,
  multiply,
  multiplyNoNan,
  negative,
  pow,
  quarterTurn,
  real,
} = rows;
const { reciprocal, sigmoid, sign, sin, sinh, sqrt, square, subtract, where, hypot } = rows;

type Rule = Partials | Gradient<Mapping, View>;

const unless = (condition: Formula, cotangent = G) => where(condition, 0, cotangent);
const only = (condition: Formula, cotangent = G) => where(condition, cotangent, 0);
const firstIf = (condition: Formula): Partials => [only(condition), unless(condition)];

const oneLessSquare = multiply(subtract(1, A), add(1, A));
const sharedOnTies = where(equal(A, B), multiply(G, 0.5), G);
const radius = hypot(A, B);
const erfSlope = multiply(exp(negative(square(A))), 2 / Math.sqrt(Math.PI));

const normalDensity = multiply(exp(multiply(square(A), -0.5)), 1 / Math.sqrt(2 * Math.PI));

/** The derivative of `A × sigmoid(u)`. */
function gatedSlope(u: Formula, uSlopeTimesA: Formula): Formula {
  const gate = sigmoid(u);
  return add(gate, multiplyNoNan(multiply(gate, subtract(1, gate)), uSlopeTimesA));
}

/** The approximation is x times the sigmoid of a cubic. */
function geluTanhSlope(): Formula {
  const [linear, cubic] = [Math.sqrt(8 / Math.PI), 0.044715 * Math.sqrt(8 / Math.PI)];
  const squared = square(A);
  return gatedSlope(
    multiply(A, add(multiply(squared, cubic), linear)),
    multiply(A, add(multiply(squared, 3 * cubic), linear)),
  );
}

const elementwise: Record<ElementwiseName, Rule> = {
  add: [G, G],
  subtract: [G, negative(G)],
  multiply: [slope(B), slope(A)],
  multiplyNoNan: [slope(B), slope(A)],
  divide: [slope(reciprocal(B)), slope(negative(divide(Y, B)))],
  negative: [negative(G)],
  positive: [G],
  abs: [unless(equal(A, 0), multiplyNoNan(G, sign(A)))],
  sign: [
    ifComplex(
      unless(equal(A, 0), multiplyNoNan(imag(multiply(conj(Y), G)), divide(quarterTurn(Y), abs(A)))),
      0,
    ),
  ],
  square: [slope(add(A, A))],
  reciprocal: [slope(negative(Y), slope(Y))],
  deg2rad: [multiply(G, Math.PI / 180)],
  rad2deg: [multiply(G, 180 / Math.PI)],
  quarterTurn: [negative(quarterTurn(G))],
  remainder: [G, slope(negative(floorDivide(A, B)))],

  maximum: [unless(less(A, B), sharedOnTies), unless(greater(A, B), sharedOnTies)],
  minimum: [unless(greater(A, B), sharedOnTies), unless(less(A, B), sharedOnTies)],
  fmax: firstIf(logicalOr(greaterEqual(A, B), isnan(B))),
  fmin: firstIf(logicalOr(lessEqual(A, B), isnan(B))),
  clip: [
    only(logicalAnd(greaterEqual(A, B), lessEqual(A, C))),
    only(logicalAnd(less(A, B), lessEqual(B, C))),
    only(logicalOr(greater(A, C), less(C, B))),
  ],
  where: [null, only(A), unless(A)],

  copysign: [slope(multiply(sign(A), sign(Y))), null],
  nextafter: [G, null],
  real: [G],
  imag: [ifComplex(quarterTurn(G), 0)],
  conj: [conj(G)],
  complex: [real(G), imag(G)],

  sqrt: [slope(divide(0.5, Y))],
  powHalf: [slope(divide(0.5, Y))],
  hypot: [slope(multiplyNoNan(A, reciprocal(Y))), slope(multiplyNoNan(B, reciprocal(Y)))],
  pow: [
    slope(multiplyNoNan(B, pow(A, subtract(B, 1)))),
    slope(multiply(Y, log(A)), unless(logicalAnd(equal(A, 0), greaterEqual(B, 0)))),
  ],
  exp: [slope(Y)],
  expm1: [slope(exp(A))],
  log: [slope(reciprocal(A))],
  log1p: [slope(reciprocal(add(A, 1)))],
  log2: [slope(divide(Math.LOG2E, A))],
  log10: [slope(divide(Math.LOG10E, A))],
  logaddexp: [slope(sigmoid(subtract(A, B))), slope(sigmoid(subtract(B, A)))],

  sin: [slope(cos(A))],
  cos: [slope(negative(sin(A)))],
  tan: [slope(add(square(Y), 1))],
  asin: [slope(reciprocal(sqrt(oneLessSquare)))],
  acos: [slope(divide(-1, sqrt(oneLessSquare)))],
  atan: [slope(reciprocal(add(square(A), 1)))],
  atan2: [slope(divide(divide(B, radius), radius)), slope(negative(divide(divide(A, radius), radius)))],
  sinh: [slope(cosh(A))],
  cosh: [slope(sinh(A))],
  tanh: [slope(subtract(1, square(Y)))],
  asinh: [slope(reciprocal(ifComplex(sqrt(add(square(A), 1)), hypot(A, 1))))],
  acosh: [slope(reciprocal(multiply(sqrt(subtract(A, 1)), sqrt(add(A, 1)))))],
  atanh: [slope(reciprocal(oneLessSquare))],

  erf: [slope(erfSlope)],
  erfc: [slope(negative(erfSlope))],
  erfinv: [slope(multiply(exp(square(Y)), Math.sqrt(Math.PI) / 2))],
  lgamma: [slope(rows.digamma(A))],
  digamma: [slope(rows.trigamma(A))],
  trigamma: { refusal: "lgamma: has no third derivative" },

  sigmoid: [slope(multiply(Y, subtract(1, Y)))],
  silu: [slope(gatedSlope(A, A))],
  // The settings of these two are numbers, and so are never tracked.
  softplus: [where(greater(multiply(A, B), C), G, slope(sigmoid(multiply(A, B)))), null, null],
  leakyRelu: [where(greater(A, 0), G, slope(B)), null],
  gelu: [slope(geluSlope(A))],
  geluSlope: [slope(multiplyNoNan(normalDensity, subtract(2, square(A))))],
  geluTanh: [slope(geluTanhSlope())],

  // Step functions.
  ...constant("floorDivide", "ceil", "floor", "trunc", "round", "roundToFraction", "roundToStep", "powZero"),
  // Their results are bools or integers.
  ...constant("equal", "notEqual", "less", "lessEqual", "greater", "greaterEqual"),
  ...constant(
    "logicalAnd",
    "logicalOr",
    "logicalXor",
    "logicalNot",
    "isfinite",
    "isinf",
    "isnan",
    "signbit",
    "powThree",
  ),
  ...constant(
    "bitwiseAnd",
    "bitwiseOr",
    "bitwiseXor",
    "bitwiseInvert",
    "bitwiseLeftShift",
    "bitwiseRightShift",
  ),
};

const ofTerms = slope(reciprocal(add(B, C)), only(isfinite(A)));

const auxiliary: Record<AuxiliaryName, Rule> = {
  lerp: [slope(subtract(1, C)), slope(C), slope(subtract(B, A))],
  midpoint: [multiply(G, 0.5), multiply(G, 0.5)],
  squareFromProducts: [multiply(G, -2), G, G],
  replaceNan: [unless(isnan(A)), only(isnan(A))],
  shiftedExp: [slope(Y), negative(slope(Y))],
  logOfTerms: [G, ofTerms, ofTerms],
  interpolate: interpolateRule,
  // Only numbers lead to these.
  iota: { refusal: "arange: has no gradient" },
  frequency: { refusal: "fftfreq: has no gradient" },
  // Positions, checks and powers of two.
  ...constant("position", "label", "widePosition", "bisect", "bin", "equalBin", "binnable", "unitOf"),
  ...constant("hasWrapped", "isTrue", "isNotFinite", "isOutOfRange", "isOutOfOrder"),
};

/** By the name that begins a kernel's. `order` is the first step of an exact comparison. */
const byRow: Partial<Record<string, Rule>> = { ...elementwise, ...auxiliary, order: "constant" };

/** Functions that borrow `maximum` or `minimum`, but settle a tie in their own way. */
const byFunction: Partial<Record<string, Partial<Record<string, Rule>>>> = {
  relu: { maximum: [unless(lessEqual(Y, 0)), null] },
  clip: {
    maximum: [only(greaterEqual(A, B)), only(less(A, B))],
    minimum: [only(lessEqual(A, B)), only(greater(A, B))],
  },
};

function constant<const Name extends string>(...names: Name[]): Record<Name, "constant"> {
  return Object.fromEntries(names.map((name) => [name, "constant"])) as Record<Name, "constant">;
}

const ofKernel = cached((kernel: MapKernel, caller: string): Gradient<Mapping, View> => {
  const [name] = kernel.name.split("_");
  const rule = byFunction[caller]?.[name] ?? byRow[name] ?? { refusal: `${caller}: has no gradient` };
  if (!Array.isArray(rule)) return rule as Gradient<Mapping, View>;
  const [result] = kernel.outputs;
  return mapRule(
    name,
    rule,
    workingDType(isComplexDType(result) ? result : (kernel.inputs.at(-1) as NumericDType)),
  );
});

const ofCast: Gradient<Mapping, View> = { pull: (cotangents) => cotangents };

export function gradientOfMap({ name, kernel, dtype }: Mapping): Gradient<Mapping, View> {
  if (!isInexact(dtype)) return "constant";
  return kernel === undefined ? ofCast : ofKernel(kernel, name);
}
