// Seeded map kernels whose bodies are random expressions, and the items to run them on. Each expression keeps the
// promises that the language asks of a kernel, so that it has one right answer.
import { dtypeInfo } from "@ndkit/primitives";
import { rarely } from "../src/language/rare.ts";
import { call, constant, ifFused, select } from "../src/language/value.ts";
import { toElement } from "./interpreter.ts";

const floats = ["float32", "float64"];
const integers = [8, 16, 32, 64].flatMap((bits) => [`int${bits}`, `uint${bits}`]);
const scalars = ["bool", ...integers, ...floats];
const bitsOf = (type) => 8 * dtypeInfo[type].itemSize;
const isFloat = (type) => floats.includes(type);

let state = Number(process.env.SEED ?? 1);
function below(limit) {
  state = (state * 48271) % (2 ** 31 - 1);
  return state % limit;
}
const pick = (choices) => choices[below(choices.length)];

function anyItem(type) {
  // A bool is true in memory if its byte is anything but 0.
  if (type === "bool") return pick([0n, 0n, 0n, 1n, 2n, 255n]);
  const bits = bitsOf(type);
  if (isFloat(type)) {
    const ordinary = (below(2 ** 30) + below(2 ** 30) / 2 ** 30) / 2 ** 28;
    const edge = pick([0, 0.5, 1, 1.5, 2.5, 1e-40, 1e-310, 3e38, 2 ** 31, 2 ** 63, Infinity, Number.NaN]);
    return pick([1, -1]) * pick([ordinary, ordinary * 2 ** below(66), edge]);
  }
  const anyBits = [0, 1, 2].reduce((sum) => (sum << 30n) | BigInt(below(2 ** 30)), 0n);
  const half = 2n ** BigInt(bits - 1);
  return pick([anyBits, anyBits, BigInt(below(7) - 3), half - BigInt(below(2))]);
}

function inRangeOf(type, x) {
  const isSigned = dtypeInfo[type].kind === "signed";
  const end = 2 ** (bitsOf(type) - +isSigned);
  return select(x.greaterEqual(isSigned ? -end : 0).and(x.less(end)), x, 0);
}

const converted = (x, type) => (x.isFloat && integers.includes(type) ? inRangeOf(type, x) : x).convert(type);

/** Every way to make a value of `type`: a name, the types of its operands, and a function of the scope and those. */
function formsOf(type) {
  const bits = bitsOf(type);
  const form = (name, operands, make) => ({ name, operands, make });
  const methods = (names, ...operands) =>
    names.split(" ").map((name) => form(`${name} of ${operands[0]}`, operands, (_, x, y) => x[name](y)));
  const forms = [
    ...methods("add multiply", type, type),
    ...scalars.map((from) => form(`convert from ${from}`, [from], (_, x) => converted(x, type))),
    form("select", ["bool", type, type], (_, ...operands) => select(...operands)),
    form("ifFused", [type, type], (_, a, b) => ifFused(a, b)),
    form("rarely", [type, type], ({ isMarked }, a, b) => rarely(isMarked, () => a, b)),
  ];
  if (bits >= 32) {
    forms.push(
      form("load", ["int32"], ({ table }, position) => table.at(position)),
      form("load near the table", ["int8"], ({ table }, x) =>
        table.at(x.convert("int32").and(15).subtract(4)),
      ),
      form("load from the end", [], ({ table, index }) => table.at(table.last.subtract(index.and(7)))),
      ...scalars
        .filter((from) => bitsOf(from) === bits && isFloat(from) !== isFloat(type))
        // The bits of a NaN are the processor's choice.
        .map((from) => form(`bitcast from ${from}`, [from], (_, x) => select(x.isNan(), 0, x).bitcast(type))),
    );
  }
  if (!isFloat(type)) forms.push(...methods("and or xor", type, type), ...methods("not", type));
  if (type === "bool") return [...forms, ...scalars.flatMap((of) => methods("less lessEqual equal", of, of))];
  forms.push(...methods("subtract", type, type), ...methods("negate abs", type));
  if (type === "int32") forms.push(form("index", [], ({ index }) => index));
  if (!isFloat(type)) {
    for (const shift of ["shiftLeft", "shiftRight"]) {
      const count = pick([1, bits - 1, below(bits)]);
      forms.push(
        form(shift, [type, type], (_, x, y) => x[shift](y.and(bits - 1))),
        form(`${shift} by ${count}`, [type], (_, x) => x[shift](count)),
      );
    }
    const divide = (_, a, b) => a.divide(select(b.equal(0).or(b.equal(-1)), 1, b));
    return bits === 64 ? [...forms, form("divide", [type, type], divide)] : forms;
  }
  // The last bit of a float64 differs from one libm to another.
  const library = (name, ...operands) =>
    form(name, operands, (_, ...given) =>
      call(name, ...given)
        .convert("float32")
        .convert(type),
    );
  return [
    ...forms,
    ...methods("divide", type, type),
    ...methods("sqrt", type),
    ...["floor", "ceil", "trunc", "round"].map((way) => form(way, [type], (_, x) => x.toWhole(way))),
    // The product is exact, so it does not matter whether it is rounded.
    form("mulAdd", ["int8", "int8", type], (_, a, b, c) => a.convert(type).mulAdd(b.convert(type), c)),
    ...["int8", "int32", "int64"].map((via) =>
      form(`convert through ${via}`, [type], (_, x) => converted(x, via).convert(type)),
    ),
    form("fmod", [type, type], (_, a, b) => call("fmod", a, b)),
    ...(type === "float32"
      ? "sin cos tan exp expm1 log1p sinh asinh".split(" ").map((name) => library(name, type))
      : [library("atan2", type, type)]),
  ];
}

/** The inputs before the operands: which expression an item takes, and marks for rare work and for failure. */
const CONTROLS = ["uint8", "bool", "bool"];
const OPERANDS = 3;
const FORMS_PER_KERNEL = 8;

/** A function of the scope. It draws nothing when called, since an emitter calls a body several times. */
function expression(form, inputs, depth) {
  const operands = form.operands.map((type) => {
    if (depth > 0 && below(4) === 0)
      return expression(pick(formsOf(type).filter(inputs.suits)), inputs, depth - 1);
    const literal = type === "bool" ? below(2) : anyItem(type);
    if (below(10) === 0) return () => constant(type, literal);
    const input = inputs.next(type);
    return ({ items }) => converted(items[input], type);
  });
  return (scope) => form.make(scope, ...operands.map((operand) => operand(scope)));
}

function kernelOf(name, type, forms) {
  const others = [...new Set(forms.flatMap(({ operands }) => operands))].filter((other) => other !== type);
  const types = [type, type, ...others, pick(scalars)].slice(0, OPERANDS);
  let turn = 0;
  const inputs = {
    // The table has the kernel's own type, so only the outermost form may load.
    suits: (form) => !form.name.startsWith("load"),
    next(wanted) {
      const alike = [...types.keys()].filter((i) => types[i] === wanted);
      return alike.length > 0 ? alike[turn++ % alike.length] : turn++ % types.length;
    },
  };
  const expressions = forms.map((form) => expression(form, inputs, 2));
  // For SSE2, GCC 12 crashes on a choice among bools that compare floats of both widths.
  const carrier = type === "bool" ? "uint8" : type;
  const canFail = below(2) === 0;
  const tables = bitsOf(type) >= 32 ? [type] : [];
  return {
    template: "map",
    name,
    forms: forms.map((form) => form.name),
    inputs: [...CONTROLS, ...types, ...tables],
    outputs: [type],
    tables: tables.length,
    isIndexed: true,
    canFail,
    body([choice, isMarked, isWrong, ...items], loop) {
      const scope = { items, isMarked, index: loop.index, table: loop.tables[0] };
      // Some failures show only on the rare path.
      if (canFail) loop.failIf(rarely(isMarked, () => isWrong, isWrong.and(loop.index.and(1).equal(0))));
      const values = expressions.map((make) => make(scope).convert(carrier));
      return values.reduce((others, value, i) => select(choice.equal(i), value, others)).convert(type);
    },
  };
}

/** Between them, their outermost forms are all that there are, in every type. */
export function randomKernels() {
  return scalars.flatMap((type) => {
    const forms = formsOf(type);
    const count = Math.ceil(forms.length / FORMS_PER_KERNEL);
    return Array.from({ length: count }, (_, n) =>
      kernelOf(`${type}_${n}`, type, forms.slice(n * FORMS_PER_KERNEL, (n + 1) * FORMS_PER_KERNEL)),
    );
  });
}

/** Around the vectors, a pass of the WebAssembly loop, and the block that C checks for rare items. */
const LENGTHS = [1, 3, 4, 15, 16, 17, 63, 65, 256, 257, 700];

/** The arrays for a kernel's inputs, at each length. `first` is the index of their first item. */
export function runsOf(kernel) {
  const filled = (type, length, make) => dtypeInfo[type].storage.from({ length }, make);
  const items = (type, length) =>
    filled(type, length, () => {
      const item = anyItem(type);
      return toElement(type, typeof item === "bigint" && bitsOf(type) < 64 ? BigInt.asIntN(32, item) : item);
    });
  return LENGTHS.map((length) => {
    const marks = () => {
      const place = pick([-1, length - 1, below(length)]);
      return filled("bool", length, (_, i) => +(i === place));
    };
    const firstTable = kernel.inputs.length - kernel.tables;
    const arrays = [
      filled("uint8", length, () => below(kernel.forms.length)),
      below(4) === 0 ? items("bool", length) : marks(),
      marks(),
      ...kernel.inputs.slice(CONTROLS.length, firstTable).map((type) => items(type, length)),
      ...kernel.inputs.slice(firstTable).map((type) => items(type, pick([1, 2, 9]))),
    ];
    return { length, first: pick([0, 2049, 2 ** 31 - 1 - length]), arrays };
  });
}
