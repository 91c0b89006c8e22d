import { concatOp } from "./concat.ts";
import { convolveOp } from "./convolve.ts";
import { gatherOp, scatterOp } from "./gather.ts";
import { gemmOp } from "./gemm.ts";
import { guardOp } from "./guard.ts";
import { assignOp, mapOp } from "./map.ts";
import { bitcastOp, broadcastOp, permuteOp, reshapeOp, sliceOp, windowOp } from "./movement.ts";
import { nonzeroOp } from "./nonzero.ts";
import { padOp } from "./pad.ts";
import { quantizedGemmOp } from "./quantized-gemm.ts";
import { reduceOp } from "./reduce.ts";
import { scanOp } from "./scan.ts";
import { sortOp } from "./sort.ts";
import { constantOp, emptyOp, iotaOp, zerosOp } from "./sources.ts";

/** The closed table of ops. Other packages add only composites of these, and routines. */
export const ops = {
  // Movement
  reshape: reshapeOp,
  permute: permuteOp,
  slice: sliceOp,
  broadcast: broadcastOp,
  window: windowOp,
  bitcast: bitcastOp,
  // Sources
  constant: constantOp,
  zeros: zerosOp,
  empty: emptyOp,
  iota: iotaOp,
  // Kernels
  map: mapOp,
  guard: guardOp,
  reduce: reduceOp,
  scan: scanOp,
  gemm: gemmOp,
  quantizedGemm: quantizedGemmOp,
  convolve: convolveOp,
  gather: gatherOp,
  concat: concatOp,
  pad: padOp,
  // Writes
  assign: assignOp,
  scatter: scatterOp,
  // Opaque
  sort: sortOp,
  nonzero: nonzeroOp,
};
