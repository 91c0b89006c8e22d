// JavaScript values and nested lists, on their way to becoming arrays.
import {
  ArgumentError,
  type DType,
  defaultDTypes,
  describe,
  keepsKind,
  LimitError,
  promoteTypes,
  promoteWeak,
  type WeakKind,
} from "@ndkit/primitives";
import { type Dims, formatShape, MAX_AXES, ShapeError, sameShape } from "@ndkit/shape";
import { copyInto } from "../engine/compute.ts";
import { allocate, denseLayout, View } from "../engine/view.ts";
import { convertExactly } from "./exact.ts";
import { itemWriter, type Scalar, weakKindOf } from "./items.ts";
import { textDTypeOf } from "./texts.ts";

/** Values that have a shape and a kind, but no dtype until they meet one. */
export interface Literal {
  readonly shape: Dims;
  readonly kind: WeakKind;
  readonly values: readonly Scalar[];
}

export function widerKind(a: WeakKind | undefined, b: WeakKind): WeakKind {
  return a === undefined || keepsKind(defaultDTypes[a], defaultDTypes[b]) ? b : a;
}

/** A new array of the pieces, one after another. */
function join(op: string, pieces: readonly unknown[], shape: Dims, dtype: DType): View {
  const result = allocate(dtype, shape);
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
}

/** @throws if `dtype` is an integer dtype that cannot hold a value exactly. */
export function materialize(op: string, { shape, values }: Literal, dtype: DType): View {
  return join(op, values, shape, dtype);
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
  const text = textDTypeOf(first, expected);
  if (text === undefined) shape.push(...(asView(first)?.shape ?? []));
  if (shape.length > MAX_AXES) throw new LimitError(`${op}: the lists are nested more than ${MAX_AXES} deep`);

  const pieces: unknown[] = [];
  const path: number[] = [];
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
      pieces.push(view);
    }
  };
  visit(lists);

  if (dtype === undefined) return { shape, kind: kind ?? "number", values: pieces as Scalar[] };
  return join(op, pieces, shape, kind === undefined ? dtype : promoteWeak(op, dtype, kind));
}
