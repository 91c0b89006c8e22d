// JavaScript values and nested lists, on their way to becoming arrays.

import {
  along,
  apply,
  checkHeap,
  copyInto,
  denseLayout,
  host,
  MAX_LIST_LENGTH,
  reshapeView,
  routine,
  View,
} from "@ndkit/engine";
import {
  ArgumentError,
  checkDType,
  type DType,
  defaultDTypes,
  describe,
  isNumeric,
  keepsKind,
  LimitError,
  OrderedScalar,
  promoteTypes,
  promoteWeak,
  type WeakKind,
} from "@ndkit/primitives";
import {
  checkLimits,
  type Dims,
  formatShape,
  MAX_AXES,
  ShapeError,
  sameShape,
  sizeOf,
  span,
} from "@ndkit/shape";
import { checkViewCount } from "./checks.ts";
import { castExactly, convertExactly } from "./exact.ts";
import { itemWriter, type Literal, type Scalar, scalarView, weakKindOf } from "./items.ts";
import { toNested } from "./nested.ts";
import { textDTypeOf } from "./texts.ts";
import { guardWideIntegers } from "./wide-integers.ts";

const NO_AXES: Dims = [];

export function scalarLiteral(value: Scalar, kind: WeakKind): Literal {
  return { shape: NO_AXES, kind, values: [value], numbers: undefined };
}

/** Shorter lists are not worth the kernels that would then convert them. */
const MIN_NUMBER_LIST = 16;
/** Lists can hold one list many times over, and so stand for far more values than the heap does. */
const MAX_NUMBERS = 2 ** 28;

/** Lists of nothing but numbers go straight into float64, and are listed again only on demand. */
function numberList(op: string, numbers: View): Literal {
  let values: number[] | undefined;
  return {
    shape: numbers.shape,
    kind: "number",
    numbers,
    get values() {
      values ??= toNested(op, reshapeView(numbers, [numbers.size])) as number[];
      return values;
    },
  };
}

/** Copies the lists at one depth to `numbers`. It gives up, with -1, at anything but a number in its place. */
function copyNumbers(list: unknown, shape: Dims, depth: number, numbers: Float64Array, at: number): number {
  const length = shape[depth];
  if (!Array.isArray(list) || list.length !== length) return -1;
  if (depth < shape.length - 1) {
    for (let i = 0; i < length && at >= 0; i++) at = copyNumbers(list[i], shape, depth + 1, numbers, at);
    return at;
  }
  for (let i = 0; i < length; i++) {
    const value = list[i];
    if (typeof value !== "number") return -1;
    numbers[at + i] = value;
  }
  return at + length;
}

const readNumberLists = routine(
  "readLists",
  (_, { lists, shape }: { lists: unknown; shape: Dims }) => {
    const view = host.allocate("float64", shape);
    return copyNumbers(lists, shape, 0, host.write(view, "float64"), 0) < 0 ? undefined : view;
  },
  { isPure: true },
);

export function widerKind(a: WeakKind | undefined, b: WeakKind): WeakKind {
  return a === undefined || keepsKind(defaultDTypes[a], defaultDTypes[b]) ? b : a;
}

/** The part of a joined array that came from each view among the pieces. */
function splitAmong(joined: View, pieces: readonly unknown[]): View[] {
  const items = reshapeView(joined, [joined.size]);
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += piece instanceof View ? piece.size : 1;
    return piece instanceof View ? [reshapeView(along(items, 0, span(start, end)), piece.shape)] : [];
  });
}

interface Pieces {
  readonly op: string;
  readonly pieces: readonly unknown[];
  readonly shape: Dims;
  readonly dtype: DType;
}

/** Its inputs are those of the pieces that are arrays. */
const joinOp = routine(
  "join",
  (_, { op, pieces, shape, dtype }: Pieces) => {
    const result = host.allocate(dtype, shape);
    const write = itemWriter(op, result);
    let position = 0;
    for (const piece of pieces) {
      if (piece instanceof View) {
        copyInto(result.withLayout(denseLayout(piece.shape, position)), convertExactly(op, piece, dtype));
        position += piece.size;
      } else {
        write(position++, piece);
      }
    }
    return result;
  },
  { isPure: true, gradient: { pull: ([cotangent], _, { pieces }) => splitAmong(cotangent, pieces) } },
);

/** @throws if `dtype` is an integer dtype that cannot hold a value exactly. */
export function materialize(op: string, literal: Literal, dtype: DType): View {
  if (literal.numbers) return castExactly(op, literal.numbers, dtype);
  const { values: pieces, shape } = literal;
  return shape.length === 0
    ? scalarView(op, dtype, pieces[0])
    : apply(joinOp, [], { op, pieces, shape, dtype });
}

/**
 * Reads nested lists. They give a Literal, unless they hold arrays, which `asView` recognises: those have
 * dtypes of their own, and so the whole is an array. So is a list of text.
 *
 * @throws {@link ShapeError} if the lists are ragged, naming the place.
 */
export function readLists(
  op: string,
  lists: readonly unknown[],
  asView: (value: unknown) => View | undefined,
  expected: DType | undefined,
): Literal | View {
  const shape: number[] = [];
  let first: unknown = lists;
  for (; Array.isArray(first) && shape.length <= MAX_AXES; first = first[0]) shape.push(first.length);
  // An empty list takes a visit too.
  const visits = sizeOf(shape.map((length) => length || 1));
  const text = textDTypeOf(first, expected);
  if (text === undefined) shape.push(...(asView(first)?.shape ?? []));
  if (shape.length > MAX_AXES) throw new LimitError(`${op}: the lists are nested more than ${MAX_AXES} deep`);
  if (typeof first === "number" && visits >= MIN_NUMBER_LIST && visits <= MAX_NUMBERS) {
    const numbers = apply(readNumberLists, [], { lists, shape });
    if (numbers !== undefined) return numberList(op, numbers);
  }
  if (visits > MAX_LIST_LENGTH) {
    throw new LimitError(
      `${op}: lists may hold ${MAX_LIST_LENGTH} values, or ${MAX_NUMBERS} if all are numbers, ` +
        `but these begin as shape ${formatShape(shape)}`,
    );
  }
  checkLimits(op, shape);
  // A list grows by half at a time, and holds both copies meanwhile.
  checkHeap(op, 20 * visits);

  const pieces: unknown[] = [];
  const path: number[] = [];
  const views: View[] = [];
  let kind: WeakKind | undefined;
  let dtype: DType | undefined = text;
  const ragged = (found: string) =>
    new ShapeError(
      `${op}: the lists are ragged: expected shape ${formatShape(shape.slice(path.length))} ` +
        `at ${formatShape(path)}, received ${found}`,
    );

  const visit = (value: unknown): void => {
    const depth = path.length;
    const weak = text === undefined ? weakKindOf(value) : undefined;
    if (weak !== undefined || (text !== undefined && textDTypeOf(value, text) === text)) {
      if (depth !== shape.length) throw ragged(describe(value));
      if (weak !== undefined && weak !== kind) kind = widerKind(kind, weak);
      pieces.push(value);
    } else if (value instanceof OrderedScalar) {
      // A view of each would take ten times the heap that the scalar does.
      if (depth !== shape.length) throw ragged(describe(value));
      dtype = promoteTypes(op, dtype ?? value.dtype, value.dtype);
      pieces.push(value.data);
    } else if (Array.isArray(value)) {
      if (value.length !== shape[depth]) throw ragged(`a list of ${value.length}`);
      for (path[depth] = 0; path[depth] < shape[depth]; path[depth]++) visit(value[path[depth]]);
      path.pop();
    } else {
      const view = asView(value);
      if (view === undefined) {
        throw new ArgumentError(
          `${op}: expected ${text ? `an item of ${text}` : "a number"} at ${formatShape(path)}, received ${describe(value)}`,
        );
      }
      if (!sameShape(view.shape, shape.slice(depth))) throw ragged(`shape ${formatShape(view.shape)}`);
      dtype = promoteTypes(op, dtype ?? view.dtype, view.dtype);
      checkViewCount(op, views.push(view), 1);
      pieces.push(view);
    }
  };
  visit(lists);

  if (dtype === undefined)
    return { shape, kind: kind ?? "number", values: pieces as Scalar[], numbers: undefined };
  // On the way to the dtype that they are bound for, a common one could round the items.
  if (expected !== undefined && isNumeric(checkDType(op, expected)) && isNumeric(dtype)) dtype = expected;
  else if (kind !== undefined) {
    const values = pieces.filter((piece) => weakKindOf(piece) !== undefined) as Scalar[];
    guardWideIntegers(op, [...views, { shape, kind, values, numbers: undefined }]);
    dtype = promoteWeak(op, dtype, kind);
  }
  return apply(joinOp, views, { op, pieces, shape, dtype });
}
