// What the functions that work along axes share: reading their arguments, once for each plan.
import {
  apply,
  castView,
  composite,
  copyView,
  reduce,
  reducedShape,
  type View,
  type Vjp,
} from "@ndkit/engine";
import type { FoldName, SummandName } from "@ndkit/kernels";
import { normalizeAxes, sizeOf } from "@ndkit/shape";
import { checkReals, floatDTypes } from "./arguments.ts";

export interface AlongOptions {
  /** The axis or axes to work along. The default is the last, and `null` means all. */
  readonly axis?: number | readonly number[] | null;
}

/** The vectors of an array along some axes. */
export interface Vectors extends ReturnType<typeof floatDTypes> {
  readonly view: View;
  /** In ascending order. */
  readonly axes: readonly number[];
  /** How many items each vector has. */
  readonly count: number;
}

function describeVectors(op: string, view: View, options: AlongOptions | undefined): Vectors {
  const dtypes = floatDTypes(checkReals(op, view));
  const { axis = view.ndim === 0 ? null : -1 } = options ?? {};
  const axes = normalizeAxes(op, axis, view.ndim).sort((a, b) => a - b);
  return { ...dtypes, view, axes, count: sizeOf(axes.map((own) => view.shape[own])) };
}

/** Reduces each vector of `inputs`, which have the array's shape, and keeps the axes. */
export function reduceEach(vectors: Vectors, name: FoldName | SummandName, ...inputs: View[]): View {
  const { view, axes, working } = vectors;
  return reduce(name, working, inputs, axes, reducedShape(view.shape, axes));
}

interface Definition<Params, Settings> {
  /** Checks the options, and the inputs after the first. */
  read?(params: Partial<Params>, vectors: Vectors, others: readonly View[]): Settings;
  /** Gives the result in the working dtype. There are items. */
  compose(vectors: Vectors, settings: Settings): View;
  /** Its own rule, if it has one. The first value that `save` gives is the view of the vectors that `pull` gets. */
  readonly rule?: {
    save(inputs: readonly View[], result: View): readonly View[];
    /** The cotangent of each input. One alone can wait in the queue. */
    pull(cotangent: View, vectors: Vectors, settings: Settings): View | View[];
  };
}

/** A composite that turns each vector of its first input into one of floats. */
export function compositeAlong<Params extends AlongOptions, Settings = undefined>(
  op: string,
  { read, compose, rule }: Definition<Params, Settings>,
) {
  const backward = composite(`${op}Backward`, ([cotangent, view, ...others], params: Params | undefined) => {
    const vectors = describeVectors(op, view, params);
    return rule?.pull(cotangent, vectors, read?.(params ?? {}, vectors, others) as Settings) ?? [];
  });
  const gradient: Vjp<Params | undefined> | undefined = rule && {
    save: (inputs, results) => rule.save(inputs, results[0]),
    pull: ([cotangent], saved, params) =>
      cotangent.size === 0 ? [] : [apply(backward, [cotangent, ...saved], params)].flat(),
  };
  return composite<Params | undefined>(
    op,
    ([view, ...others], params) => {
      const vectors = describeVectors(op, view, params);
      const settings = read?.(params ?? {}, vectors, others) as Settings;
      return view.size === 0
        ? copyView(view, vectors.dtype)
        : castView(compose(vectors, settings), vectors.dtype);
    },
    { gradient },
  );
}
