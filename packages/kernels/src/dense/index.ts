// The procedures of dense linear algebra: the unblocked routines and the iterations, whose loops and branches the
// kernel language cannot express. They run as they stand where there is no addon. The addon's build translates these
// same files into C (native/scripts/procedures), and checks every access, so they keep to a small part of TypeScript:
//
// - Functions and constants, whose names all differ. Parameters and results are `Int`, `number`, `boolean`,
//   `Float64Array` or `Block`. Nothing is allocated or thrown, so the caller brings the working space.
// - `if`, `for`, `while`, arithmetic, a few functions of `Math`, and what block.ts has. `x | 0` makes an integer.
// - A counted loop after the comment `// @vector` runs in vectors. Its index `i` appears only as `list[start + i]` or
//   `list[start + i * stride]`, and its passes share nothing but sums and maxima.
export { BALANCING_COLUMNS, balance, FACTORS, ORDER } from "./balance.ts";
export { bandSweepLimit, iterateBand } from "./band.ts";
export type { Block } from "./block.ts";
export { BULGE_COLUMNS } from "./bulge.ts";
export { factorCholesky, factorReproducibly } from "./cholesky.ts";
export { phaseIm, phaseRe, quotientIm, quotientRe } from "./complex.ts";
export { DQDS_COLUMNS, findSingularValues } from "./dqds.ts";
export {
  complexColumns,
  driveCholesky,
  driveGeneral,
  drivePseudoinverse,
  driveQR,
  driveSingular,
  driveSymmetric,
  generalColumns,
  pseudoinverseColumns,
  qrColumns,
  rankOf,
  singularColumns,
  symmetricColumns,
} from "./drivers.ts";
export { countSpoiltVectors, findTriangularVectors, finishVectors } from "./eigenvectors.ts";
export {
  clearAbove,
  clearPlane,
  copyPlane,
  frobeniusNorm,
  gatherPlane,
  mirrorPlane,
  scalePlane,
  swapPlaneRows,
} from "./entries.ts";
export { factorQR, reflectSpan } from "./householder.ts";
export { solveBidiagonalLeaf, solveTridiagonalLeaf } from "./leaves.ts";
export { ELIMINATED_COLUMNS, eliminate, eliminateSquare, solveEliminated } from "./lu.ts";
export { multiply } from "./product.ts";
export { bidiagonalize, REDUCTION_COLUMNS, reduceToHessenberg, tridiagonalize } from "./reductions.ts";
export { rotateColumns } from "./rotation.ts";
export { hypot, isSafeSquare, isUsualNorm, powerOfTwoNear } from "./scalar.ts";
export { iterateSchur, PAIR_ROWS, schurSweepLimit, triangulatePairs } from "./schur.ts";
export { SECULAR_COLUMNS, solveSecular, unitColumns } from "./secular.ts";
export { substitute } from "./triangular.ts";
