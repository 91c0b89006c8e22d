// The rules of the ops that move items about: by index, by sorting, by joining and by writing.
import {
  along,
  apply,
  castView,
  copyInto,
  copyView,
  describeDense,
  type Gradient,
  gather,
  immediate,
  iota,
  type Joining,
  type Mapping,
  map,
  mapRow,
  ops,
  type Picking,
  positionDType,
  positionsUpTo,
  reshapeView,
  type Scattering,
  type Sorting,
  scatter,
  sortReals,
  type View,
  type Vjp,
} from "@ndkit/engine";
import { lyingAlong } from "@ndkit/ndarray/internal";
import { isInexact } from "@ndkit/primitives";
import { allAxes, span } from "@ndkit/shape";

export const gatherRule: Vjp<Picking> = {
  save: (inputs) => inputs.slice(1),
  pull: ([g], positions, picking) => [
    (total) => scatter(total, castView(g, total.dtype), positions, { ...picking, action: "add" }),
  ],
};

/** Which of the picks were the last to be written to their places. */
function areLast(target: View, picked: View, positions: readonly View[], picking: Picking): View {
  const dtype = positionDType(picked.size);
  const turns = reshapeView(iota(picked.size, immediate(dtype, 0), immediate(dtype, 1)), picked.shape);
  // Only the places that are written are read.
  const lastTurns = scatter(apply(ops.empty, [], describeDense(dtype, target.shape)), turns, positions, {
    ...picking,
    action: "write",
  });
  return mapRow("equal", dtype, gather(lastTurns, positions, picking), turns);
}

export const scatterRule: Vjp<Scattering> = {
  save: (inputs) => inputs.slice(2),
  pull([g], positions, scattering, [ofTarget, ofValues]) {
    const zero = castView(immediate("float32", 0), g.dtype);
    let picked = ofValues.isWanted ? gather(g, positions, scattering) : undefined;
    if (scattering.action === "write") {
      picked &&= mapRow("where", g.dtype, areLast(g, picked, positions, scattering), picked, zero);
      if (ofTarget.isWanted) scatter(g, zero, positions, scattering);
    }
    return [undefined, picked];
  },
};

const copyRule: Vjp<Mapping> = {
  pull([g], _saved, _mapping, [ofTarget, ofSource]) {
    if (!ofTarget.isWanted) return [undefined, copyView(g)];
    const written = ofSource.isWanted ? copyView(g) : undefined;
    copyInto(g, immediate("float32", 0));
    return [undefined, written];
  },
};

const mapThenCopy: Gradient<Mapping, View> = {
  compose: ([target, ...inputs], mapping) => copyInto(target, map(mapping, inputs)),
};

/** A write of bools or integers, which are constants. It is applied anew, so that it is seen as a write of those. */
const castThenCopy: Gradient<Mapping, View> = {
  compose: ([target, source]) => copyInto(target, copyView(source, target.dtype)),
};

export function gradientOfAssign(
  { kernel }: Mapping,
  [target, source]: readonly View[],
): Gradient<Mapping, View> {
  if (kernel !== undefined) return mapThenCopy;
  return isInexact(target.dtype) || source.dtype === target.dtype ? copyRule : castThenCopy;
}

/** The sort is stable, so equal items keep their own cotangents. */
export const sortRule: Vjp<Sorting> = {
  save: (inputs) => inputs,
  pull([g], [x], sorting) {
    const positions = x.shape.map((length, axis) =>
      axis === x.ndim - 1
        ? sortReals(x, { ...sorting, givesIndices: true })
        : lyingAlong(positionsUpTo(length), axis, x.ndim),
    );
    return [
      (total) =>
        scatter(total, g, positions, { op: sorting.op, axes: allAxes(x.ndim), place: 0, action: "add" }),
    ];
  },
};

export const concatRule: Vjp<Joining> = {
  pull([g], _, { axis }, infos) {
    let end = 0;
    return infos.map(({ descriptor, isWanted }) => {
      const start = end;
      end += descriptor.shape[axis];
      return isWanted ? along(g, axis, span(start, end)) : undefined;
    });
  },
};
