// Products of blocks that lie in the cache, or are too thin to gain from being packed.
import { type Block, type Int, mulAdd } from "./block.ts";
import { clearPlane } from "./entries.ts";

/** Columns `j` to `j + 3` of the product, whose sums stay in registers. */
function addFourColumns(c: Block, a: Block, b: Block, j: Int, sign: number): void {
  const { data: result, rows, rowStride: resultStep, columnStride: apart } = c;
  const { data: left, offset, rowStride: step, columnStride: leftStep, columns: depth } = a;
  const { data: right, rowStride: rightStep, columnStride: across } = b;
  const to = c.indexOf(0, j);
  const factors = b.indexOf(0, j);
  // @vector 2
  for (let i = 0; i < rows; i++) {
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    let column = offset;
    let at = factors;
    for (let k = 0; k < depth; k++) {
      const x = left[column + i * step];
      first = mulAdd(x, right[at], first);
      second = mulAdd(x, right[at + across], second);
      third = mulAdd(x, right[at + 2 * across], third);
      fourth = mulAdd(x, right[at + 3 * across], fourth);
      column += leftStep;
      at += rightStep;
    }
    result[to + i * resultStep] += sign * first;
    result[to + apart + i * resultStep] += sign * second;
    result[to + 2 * apart + i * resultStep] += sign * third;
    result[to + 3 * apart + i * resultStep] += sign * fourth;
  }
}

/** Column `j` of the product, from four columns of `a` at a time. */
function addColumn(c: Block, a: Block, b: Block, j: Int, sign: number): void {
  const { data: result, rows, rowStride: resultStep } = c;
  const { data: left, rowStride: step, columnStride: apart, columns: depth } = a;
  const to = c.indexOf(0, j);
  let k = 0;
  for (; k + 4 <= depth; k += 4) {
    const column = a.indexOf(0, k);
    const first = sign * b.real(k, j);
    const second = sign * b.real(k + 1, j);
    const third = sign * b.real(k + 2, j);
    const fourth = sign * b.real(k + 3, j);
    // @vector
    for (let i = 0; i < rows; i++) {
      let sum = left[column + i * step] * first;
      sum = mulAdd(left[column + apart + i * step], second, sum);
      sum = mulAdd(left[column + 2 * apart + i * step], third, sum);
      result[to + i * resultStep] += mulAdd(left[column + 3 * apart + i * step], fourth, sum);
    }
  }
  for (; k < depth; k++) {
    const column = a.indexOf(0, k);
    const factor = sign * b.real(k, j);
    // @vector
    for (let i = 0; i < rows; i++) result[to + i * resultStep] += left[column + i * step] * factor;
  }
}

function addColumns(c: Block, a: Block, b: Block, sign: number): void {
  let j = 0;
  for (; j + 4 <= c.columns; j += 4) addFourColumns(c, a, b, j, sign);
  for (; j < c.columns; j++) addColumn(c, a, b, j, sign);
}

/** Of two columns. */
export function dot(x: Block, y: Block): number {
  const { data: left, offset: first, rowStride: step, rows } = x;
  const { data: right, offset: second, rowStride: rightStep } = y;
  let sum = 0;
  // @vector 2
  for (let k = 0; k < rows; k++) sum = mulAdd(left[first + k * step], right[second + k * rightStep], sum);
  return sum;
}

/** Has vectors along the rows of `a` and down the columns of `b`. Four rows share their loads. */
function addDots(c: Block, a: Block, b: Block, sign: number): void {
  const { data: result, rows, rowStride: resultStep } = c;
  const { data: left, rowStride: down, columnStride: step, columns: depth } = a;
  const { data: right, rowStride: rightStep } = b;
  for (let j = 0; j < c.columns; j++) {
    const column = b.indexOf(0, j);
    let i = 0;
    for (; i + 4 <= rows; i += 4) {
      const row = a.indexOf(i, 0);
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      // @vector
      for (let k = 0; k < depth; k++) {
        const x = right[column + k * rightStep];
        first = mulAdd(left[row + k * step], x, first);
        second = mulAdd(left[row + down + k * step], x, second);
        third = mulAdd(left[row + 2 * down + k * step], x, third);
        fourth = mulAdd(left[row + 3 * down + k * step], x, fourth);
      }
      const to = c.indexOf(i, j);
      result[to] += sign * first;
      result[to + resultStep] += sign * second;
      result[to + 2 * resultStep] += sign * third;
      result[to + 3 * resultStep] += sign * fourth;
    }
    for (; i < rows; i++)
      result[c.indexOf(i, j)] += sign * dot(a.transpose.block(0, i, depth, 1), b.block(0, j, depth, 1));
  }
}

/** Replaces `c` with `a × b` if `update` is 0, and otherwise adds that with its sign. It suits itself to the strides. */
export function multiply(c: Block, a: Block, b: Block, update: Int): void {
  if (update === 0) clearPlane(c);
  if (a.columns === 0 || c.rows === 0 || c.columns === 0) return;
  const sign = update < 0 ? -1 : 1;
  if (c.rows > 1 && c.rowStride === 1 && a.rowStride === 1) addColumns(c, a, b, sign);
  else if (c.columns > 1 && c.columnStride === 1 && b.columnStride === 1)
    addColumns(c.transpose, b.transpose, a.transpose, sign);
  else if (c.rows >= c.columns) addDots(c, a, b, sign);
  else addDots(c.transpose, b.transpose, a.transpose, sign);
}
