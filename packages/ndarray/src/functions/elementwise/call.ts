// Every elementwise function: from what a caller passed to one map.
import { broadcastView, immediate, isCheckNeedless, Mapping, map, mapInto, View } from "@ndkit/engine";
import {
  cached,
  checkedKernel,
  type ElementwiseName,
  type ElementwiseRow,
  elementwiseKernel,
  elementwiseRows,
  resultDType,
  workingDType,
} from "@ndkit/kernels";
import { canCastSafely, checkDType, type DType, dtypes, isInexact, isNumeric } from "@ndkit/primitives";
import { broadcastPair, type Dims } from "@ndkit/shape";
import { NDArray, uncheckedViewOf } from "../../ndarray.ts";
import type { ElementwiseOptions } from "../../typing.ts";
import { deliver } from "../../values/deliver.ts";
import { compareExactly, roundsIntegers } from "../../values/exact.ts";
import { isInexactView, readyFor, type Source, toSource } from "../../values/operands.ts";
import { checkOut, readOut } from "../../values/output.ts";
import { overflowError } from "../../values/overflow.ts";
import { guardWideIntegers } from "../../values/wide-integers.ts";
import { comparable } from "./comparable.ts";
import { chooseDType } from "./promotion.ts";
import { applyToTexts } from "./texts.ts";

export const ELEMENTWISE_OPTIONS = ["out", "dtype"];

/** What follows from the dtypes of a call, whatever its shapes and values. */
interface Rule {
  /** The dtype to compute in. */
  readonly dtype: DType;
  readonly result: DType;
  /** Text has none, and nor has a comparison that no one dtype makes exactly. */
  readonly mapping: Mapping | undefined;
  /** The same without its check for overflow, if it has one. */
  readonly unchecked: Mapping | undefined;
  /** Whether the operands are all arrays that the kernel can take as they are. */
  readonly isDirect: boolean;
  /** Whether a number may make 64-bit integers float64. */
  readonly guardsIntegers: boolean;
}

const WEAK_KINDS = ["number", "bigint", "boolean", "Complex"];

function keyDigitOf(source: Source): number {
  if (source instanceof View) return source.descriptor.dtypeIndex;
  return dtypes.length + (source.kind === "number" ? 0 : WEAK_KINDS.indexOf(source.kind));
}

/** The values that one digit of a rule's key can take: a dtype, a weak kind, or nothing. */
const KINDS = dtypes.length + WEAK_KINDS.length + 1;

/** A row, as the function `op` applies it. */
class Elementwise {
  readonly #op: string;
  readonly #name: ElementwiseName;
  readonly #row: ElementwiseRow;
  readonly #takesTexts: boolean;
  /** Whether the first operand is a condition. */
  readonly #isConditional: boolean;
  readonly #rules = new Map<number, Rule>();
  #lastKey = -1;
  #lastRule: Rule | undefined;

  constructor(op: string, name: ElementwiseName) {
    this.#op = op;
    this.#name = name;
    this.#row = elementwiseRows[name];
    this.#takesTexts = this.#row.texts === true;
    this.#isConditional = this.#row.conditional === true;
  }

  /** Beside a `bytes` array, a Uint8Array is one item of it, unless it is a condition. */
  read(operands: readonly unknown[]): Source[] {
    const expected = this.#takesTexts && operands.some(isBytesArray) ? "bytes" : undefined;
    const sources = new Array<Source>(operands.length);
    for (let i = 0; i < operands.length; i++) {
      sources[i] = toSource(this.#op, operands[i], i === 0 && this.#isConditional ? undefined : expected);
    }
    return sources;
  }

  #operandDType(dtype: DType, position: number): DType {
    return position === 0 && this.#isConditional ? "bool" : dtype;
  }

  #makeRule(sources: readonly Source[], requested: DType | undefined, out: View | undefined): Rule {
    const [op, name, row] = [this.#op, this.#name, this.#row];
    const dtype = chooseDType(op, row, sources, requested, out);
    const result = resultDType(row, dtype);
    const isPromoted = requested === undefined;
    const views = sources.filter((source) => source instanceof View);
    const isDirect =
      views.length === sources.length &&
      views.every((view, i) => canCastSafely(view.dtype, this.#operandDType(dtype, i)));
    const hasFloats = (row.conditional ? sources.slice(1) : sources).some(isInexactView);
    const guardsIntegers = row.guardsIntegers === true && isPromoted && dtype === "float64" && !hasFloats;
    if (!isNumeric(dtype) || (row.compares && isPromoted && !comparesPlainly(sources, dtype))) {
      return { dtype, result, mapping: undefined, unchecked: undefined, isDirect: false, guardsIntegers };
    }
    const plain = new Mapping(op, elementwiseKernel(name, row.half ? dtype : workingDType(dtype)), result);
    if (!row.overflows || !isPromoted || dtype !== "int32")
      return { dtype, result, mapping: plain, unchecked: undefined, isDirect, guardsIntegers };
    const mapping = new Mapping(op, checkedKernel(name), result, () => overflowError(op));
    return { dtype, result, mapping, unchecked: plain, isDirect, guardsIntegers };
  }

  ruleFor(sources: readonly Source[], requested?: DType, out?: View): Rule {
    let key = requested === undefined ? 0 : 1 + dtypes.indexOf(checkDType(this.#op, requested));
    key = key * KINDS + (out === undefined ? 0 : 1 + out.descriptor.dtypeIndex);
    for (let i = 0; i < sources.length; i++) key = key * KINDS + keyDigitOf(sources[i]);
    let rule = this.#ruleForKey(key);
    if (rule === undefined) {
      rule = this.#makeRule(sources, requested, out);
      this.#rules.set(key, rule);
    }
    return rule;
  }

  #ruleForKey(key: number): Rule | undefined {
    if (key !== this.#lastKey || this.#lastRule === undefined) {
      this.#lastKey = key;
      this.#lastRule = this.#rules.get(key);
    }
    return this.#lastRule;
  }

  /** The operands as arrays that can be cast to the rule's dtype. */
  #ready(sources: readonly Source[], { dtype, guardsIntegers }: Rule): View[] {
    // The rows that take text are those that only choose among their operands.
    if (guardsIntegers)
      guardWideIntegers(this.#op, this.#isConditional ? sources.slice(1) : sources, this.#takesTexts);
    const views = new Array<View>(sources.length);
    for (let i = 0; i < sources.length; i++)
      views[i] = readyFor(this.#op, sources[i], this.#operandDType(dtype, i));
    return views;
  }

  #shapeOf(sources: readonly Source[]): Dims {
    let { shape } = sources[0];
    for (let i = 1; i < sources.length; i++) shape = broadcastPair(this.#op, shape, sources[i].shape);
    return shape;
  }

  /** A new array of the results. */
  evaluate(sources: readonly Source[], rule = this.ruleFor(sources)): View {
    if (rule.mapping === undefined) return this.#evaluateWithoutKernel(sources, rule);
    const views = rule.isDirect ? (sources as View[]) : this.#ready(sources, rule);
    return map(this.#mappingFor(views, rule), views);
  }

  #mappingFor(views: readonly View[], { mapping, unchecked }: Rule): Mapping {
    return unchecked !== undefined && isCheckNeedless(this.#name, views) ? unchecked : (mapping as Mapping);
  }

  #evaluateWithoutKernel(sources: readonly Source[], rule: Rule): View {
    const { dtype } = rule;
    const op = this.#op;
    const shape = this.#shapeOf(sources);
    if (!isNumeric(dtype))
      return applyToTexts(op, this.#name, this.#ready(sources, rule), rule.result, shape);
    const a = comparable(op, sources[0], sources[1], dtype);
    const b = comparable(op, sources[1], sources[0], dtype);
    return compareExactly(this.#name, a.view, b.view, a.rest, b.rest);
  }

  /** A fast path of {@link call}, with no options, where a float array meets a number. */
  callWithNumber(view: View, value: number): NDArray {
    const rule = this.#ruleForKey(view.descriptor.dtypeIndex * KINDS + dtypes.length);
    const isPlain = rule?.mapping !== undefined && rule.dtype === view.dtype;
    if (!isPlain || (rule.dtype !== "float64" && rule.dtype !== "float32"))
      return this.call([view, toSource(this.#op, value)]);
    return new NDArray(map(rule.mapping, [view, immediate(rule.dtype, value)]));
  }

  /** @param options Their keys have been checked. */
  call(sources: readonly Source[], options?: ElementwiseOptions): NDArray {
    return options === undefined ? new NDArray(this.evaluate(sources)) : this.#callWith(sources, options);
  }

  #callWith(sources: readonly Source[], options: ElementwiseOptions): NDArray {
    const op = this.#op;
    const out = readOut(op, options.out);
    const rule = this.ruleFor(sources, options.dtype, out);
    if (out === undefined) return new NDArray(this.evaluate(sources, rule));
    checkOut(op, out, broadcastPair(op, this.#shapeOf(sources), out.shape), rule.result);
    if (rule.mapping === undefined || out.dtype !== rule.result) {
      return deliver(op, broadcastView(op, this.evaluate(sources, rule), out.shape), options.out);
    }
    const views = rule.isDirect ? (sources as View[]) : this.#ready(sources, rule);
    mapInto(out, this.#mappingFor(views, rule), views);
    return options.out as NDArray;
  }
}

function isBytesArray(operand: unknown): boolean {
  return operand instanceof NDArray && uncheckedViewOf(operand).dtype === "bytes";
}

/** Whether comparing in the common dtype is what {@link comparable} would come to, whatever the values. */
function comparesPlainly([a, b]: readonly Source[], common: DType): boolean {
  if (a instanceof View && b instanceof View) return !roundsIntegers(a.dtype, b.dtype, common);
  const [array, literal] = a instanceof View ? [a, b] : [b, a];
  if (!(array instanceof View) || literal instanceof View) return false;
  return literal.kind === "number" && isInexact(array.dtype);
}

export const elementwise = cached((op: string, name: ElementwiseName) => new Elementwise(op, name));

/** Applies the row `name` on behalf of the function `op`, which has checked the keys of `options`. */
export function applyRow(
  op: string,
  name: ElementwiseName,
  sources: readonly Source[],
  options?: ElementwiseOptions,
): NDArray {
  return elementwise(op, name).call(sources, options);
}
