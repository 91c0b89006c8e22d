// Other views of the same memory. Their arguments have been checked, except where they say what they throw.
import { type DType, dtypeInfo, realDType } from "@ndkit/primitives";
import {
  allAxes,
  broadcastStrides,
  checkLimits,
  type Dims,
  formatShape,
  type Layout,
  otherAxes,
  reshapeStrides,
  type SliceItem,
  type Span,
  sameShape,
  sizeOf,
} from "@ndkit/shape";
import { apply } from "../apply.ts";
import { type Descriptor, describeDense, describeLayout } from "../descriptor.ts";
import { LayoutError } from "../errors.ts";
import { movement } from "../op.ts";
import { sliced } from "../slicings.ts";
import { View } from "../view.ts";
import { copyView } from "./map.ts";

export const reshapeOp = movement("reshape", (inputs, shape: Dims) => {
  const { descriptor, storage, offset } = inputs[0];
  const { dtype, isContiguous, isReadOnly } = descriptor;
  if (isContiguous && !isReadOnly) return new View(describeDense(dtype, shape), storage, offset);
  return inputs[0].withLayout({ shape, strides: reshapeStrides(inputs[0], shape) as number[], offset });
});

/** The same items under a shape of the same size: a view where the strides allow, and otherwise a copy. */
export function reshapeView(view: View, shape: Dims): View {
  const fits = view.isContiguous || reshapeStrides(view, shape) !== undefined;
  return apply(reshapeOp, [fits ? view : copyView(view)], shape);
}

/** What a list of axes or lengths makes of a descriptor, wherever that lies. */
interface Move {
  readonly source: Descriptor;
  readonly list: readonly number[];
  readonly result: Descriptor;
}

const BUCKETS = 64;

/** `describe`, with the latest result for each bucket of descriptors remembered. */
function remembered(describe: (view: View, list: readonly number[], op: string) => Descriptor) {
  const moves = new Array<Move | undefined>(BUCKETS).fill(undefined);
  return (view: View, list: readonly number[], op: string): View => {
    const source = view.descriptor;
    let move = moves[source.id % BUCKETS];
    if (move === undefined || move.source !== source || !sameShape(move.list, list))
      move = moves[source.id % BUCKETS] = { source, list: list.slice(), result: describe(view, list, op) };
    return new View(move.result, view.storage, view.offset);
  };
}

const permuted = remembered(({ dtype, shape, strides, isReadOnly }, axes) =>
  describeLayout(
    dtype,
    axes.map((axis) => shape[axis]),
    axes.map((axis) => strides[axis]),
    isReadOnly,
  ),
);

export const permuteOp = movement("permute", (inputs, axes: readonly number[]) =>
  permuted(inputs[0], axes, "permute"),
);

export function permute(view: View, axes: readonly number[]): View {
  return apply(permuteOp, [view], axes);
}

export function swapAxes(view: View, a: number, b: number): View {
  const axes = allAxes(view.ndim);
  axes[a] = b;
  axes[b] = a;
  return permute(view, axes);
}

/** Each matrix of a stack, transposed. */
export function transposed(view: View): View {
  return swapAxes(view, view.ndim - 2, view.ndim - 1);
}

export const sliceOp = movement(
  "slice",
  (inputs, { op, items }: { op: string; items: readonly SliceItem[] }) => sliced(op, inputs[0], items),
);

/** @throws {@link IndexError} in the name of `op`, for items that do not suit the view. */
export function sliceView(op: string, view: View, items: readonly SliceItem[]): View {
  return apply(sliceOp, [view], { op, items });
}

/** A slice of one axis, or with a position, the sub-array there. */
export function along(view: View, axis: number, part: Span | number): View {
  const items: SliceItem[] = [];
  while (items.length < axis) items.push(":");
  items.push(part);
  return sliceView("slice", view, items);
}

const stretched = remembered((view, shape, op) =>
  describeLayout(view.dtype, shape, broadcastStrides(op, view, shape), true),
);

export const broadcastOp = movement("broadcast", (inputs, { op, shape }: { op: string; shape: Dims }) =>
  stretched(inputs[0], shape, op),
);

/** @throws {@link ShapeError} in the name of `op`, if the view does not stretch to `shape`. */
export function broadcastView(op: string, view: View, shape: Dims): View {
  return sameShape(shape, view.shape) ? view : apply(broadcastOp, [view], { op, shape });
}

export const windowOp = movement("window", (inputs, { shape, strides, offset }: Layout) =>
  inputs[0].withLayout({ shape, strides, offset: inputs[0].offset + offset }),
);

/** Any walk through a view's items, like NumPy's `as_strided`. `offset` counts from the view's own. */
export function windowOf(view: View, shape: Dims, strides: readonly number[], offset = 0): View {
  return apply(windowOp, [view], { shape, strides, offset });
}

/** What a bitcast makes of a descriptor, wherever that lies. */
interface Bitcast {
  readonly source: Descriptor;
  readonly dtype: DType;
  /** There is none if the bytes do not divide into whole items. */
  readonly result: Descriptor | undefined;
  readonly alignment: number;
}

function describeBitcast(source: Descriptor, dtype: DType): Bitcast {
  const { shape, strides, isReadOnly } = source;
  const scale = source.unit / dtypeInfo[dtype].itemSize;
  const last = shape.length - 1;
  const lengths = shape.map((length, axis) => (axis === last ? length * scale : length));
  const steps = strides.map((stride, axis) => {
    if (scale === 1) return stride;
    return axis === last ? 1 : shape[axis] > 1 ? stride * scale : 0;
  });
  const lastIsDense = last >= 0 && (strides[last] === 1 || shape[last] === 1 || source.size === 0);
  const fits = (scale === 1 || lastIsDense) && [...lengths, ...steps].every(Number.isInteger);
  const result = fits ? describeLayout(dtype, checkLimits("view", lengths), steps, isReadOnly) : undefined;
  return { source, dtype, result, alignment: dtypeInfo[realDType(dtype)].itemSize };
}

/** The latest for each bucket of descriptors. */
const bitcasts = new Array<Bitcast | undefined>(BUCKETS).fill(undefined);

export const bitcastOp = movement("bitcast", (inputs, dtype: DType) => {
  const { descriptor: source, storage } = inputs[0];
  let known = bitcasts[source.id % bitcasts.length];
  if (known?.source !== source || known.dtype !== dtype)
    known = bitcasts[source.id % bitcasts.length] = describeBitcast(source, dtype);
  const { result, alignment } = known;
  const offset = (inputs[0].offset * source.unit) / (result?.unit ?? 1);
  if (result === undefined || !Number.isInteger(offset) || storage.byteOffset % alignment !== 0) {
    throw new LayoutError(
      `view: the last axis of this ${source.dtype} array of shape ${formatShape(source.shape)} does not lie as whole, ` +
        `aligned ${dtype} items; a copy does if its length divides`,
    );
  }
  return new View(result, storage, offset);
});

/**
 * The same bytes as another numeric dtype. If the item size changes, so does the length of the last axis.
 *
 * @throws {@link LayoutError} unless the bytes divide into whole, aligned items.
 */
export function bitcast(view: View, dtype: DType): View {
  return apply(bitcastOp, [view], dtype);
}

/** Complex items as their parts, along a last axis that must have stride 1 and becomes twice as long. */
export function asParts(view: View): View {
  return realDType(view.dtype) === view.dtype ? view : bitcast(view, realDType(view.dtype));
}

/** The items as `[outer, length, inner]`, where `length` spans `axes`, which must be in ascending order. */
export function aroundAxes(view: View, axes: readonly number[]): View {
  const last = axes.at(-1) ?? view.ndim;
  const kept = otherAxes(view.ndim, axes);
  const groups = [kept.filter((axis) => axis < last), axes, kept.filter((axis) => axis > last)];
  const shape = groups.map((group) => sizeOf(group.map((axis) => view.shape[axis])));
  return reshapeView(permute(view, [...groups[0], ...groups[1], ...groups[2]]), shape);
}
