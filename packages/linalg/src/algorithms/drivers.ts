// Stacks of small real matrices, each of which is factorised whole by one procedure, on any of the addon's threads.
// These give a column that is 0 for each matrix that is done.
import {
  complexColumns,
  generalColumns,
  pseudoinverseColumns,
  qrColumns,
  singularColumns,
  symmetricColumns,
} from "@ndkit/kernels/dense";
import type { Matrix } from "../matrix/matrix.ts";
import { BatchedCalls, type StridedBatch, shared, transposes } from "../matrix/procedures.ts";
import type { Layout, Stack } from "../matrix/stack.ts";
import { leafSize } from "./divide.ts";

/** Beyond this size, divide and conquer and the engine's products begin to pay. */
export const suitsDriver = ({ rows, columns }: Layout, most = leafSize()) => Math.max(rows, columns) <= most;

/** @param cost The nanoseconds for each entry of a small matrix. */
const callsFor = ({ count, rows, columns }: Layout, cost: number) =>
  new BatchedCalls(count, cost * rows * columns);

const noVectors = ({ first }: Stack) => shared(first.block(0, 0, 0, 0));

export function driveCholesky(a: Stack, isUpper: boolean, factors: Stack): Matrix {
  const calls = callsFor(a, 4);
  const work = calls.workspace(a.rows, a.rows);
  if (isUpper) return calls.run("driveCholesky", transposes(a), transposes(factors), work);
  return calls.run("driveCholesky", a, factors, work);
}

export function driveQR(a: Stack, q: Stack, r: Stack): Matrix {
  const calls = callsFor(a, 15);
  return calls.run("driveQR", a, q, r, calls.workspace(a.rows, qrColumns(a.columns, q.columns)));
}

export function driveSymmetric(
  a: Stack,
  isUpper: boolean,
  values: Stack,
  vectors: StridedBatch = noVectors(a),
): Matrix {
  const calls = callsFor(a, 40);
  const work = calls.workspace(a.rows, symmetricColumns(a.rows));
  return calls.run("driveSymmetric", isUpper ? transposes(a) : a, values, vectors, work);
}

export function driveSingular(
  a: Stack,
  values: Stack,
  u: StridedBatch = noVectors(a),
  vh: StridedBatch = u,
): Matrix {
  const calls = callsFor(a, 60);
  const v = transposes(vh);
  const isWide = a.rows < a.columns;
  const tall = isWide ? transposes(a) : a;
  const left = isWide ? v : u;
  const work = calls.workspace(tall.first.rows, singularColumns(tall.first.columns, left.first.columns));
  return calls.run("driveSingular", tall, values, left, isWide ? u : v, work);
}

export function drivePseudoinverse(a: Stack, tolerances: StridedBatch, inverses: Stack): Matrix {
  const calls = callsFor(a, 80);
  const [tall, wide] = a.rows < a.columns ? [transposes(a), transposes(inverses)] : [a, inverses];
  const work = calls.workspace(tall.first.rows, pseudoinverseColumns(tall.first.columns));
  return calls.run("drivePseudoinverse", tall, tolerances, wide, work);
}

export function driveGeneral(a: Stack, values: Stack, vectors: StridedBatch = noVectors(a)): Matrix {
  const calls = callsFor(a, 100);
  const work = calls.workspace(a.rows, generalColumns(a.rows));
  return calls.run(
    "driveGeneral",
    a,
    values,
    vectors,
    work,
    calls.workspace(a.rows, complexColumns(a.rows), true),
  );
}
