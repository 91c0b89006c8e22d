// Reads cells as a dtype that is already decided, and says what is wrong with those that do not fit it.

import { allocate, castView, type View } from "@ndkit/engine";
import {
  checkDType,
  type DType,
  DTypeError,
  describe,
  dtypeInfo,
  integerRange,
  isInexact,
  type NumericDType,
} from "@ndkit/primitives";
import { FormatError } from "../../errors.ts";
import { itemsToFill } from "../number-list.ts";
import { carrierOf, parseInteger, precisionError, safeMagnitude, wouldChange } from "../numbers.ts";
import type { CsvFile } from "./file.ts";
import { isNumberInAnyNotation, type Notation } from "./notation.ts";
import type { Row } from "./split.ts";

/** @throws {@link DTypeError} for the dtypes that have no form in CSV. */
export function checkCellDType(op: string, value: unknown): DType {
  const dtype = checkDType(op, value);
  if (dtype !== "bytes" && dtypeInfo[dtype].kind !== "complex") return dtype;
  throw new DTypeError(`${op}: a cell holds a real number, a bool or a string, but not ${dtype}`);
}

/** Gives what the dtype's typed array takes, or undefined for a cell that does not fit. Only floats round. */
export function cellParser(
  notation: Notation,
  dtype: NumericDType,
): (cell: string) => number | bigint | undefined {
  if (isInexact(dtype)) {
    return (cell) => {
      const quick = notation.plainNumber(cell);
      if (!Number.isNaN(quick)) return quick;
      const { kind, value } = notation.read(cell);
      return kind === "text" || kind === "ambiguous" ? undefined : value;
    };
  }
  const { min, max } = dtype === "bool" ? { min: 0n, max: 1n } : integerRange(dtype);
  const [least, most] = [Number(min), Number(max)];
  const convert = dtypeInfo[dtype].itemSize === 8 ? BigInt : Number;
  return (cell) => {
    // A float64 tells a fraction of up to 15 digits from a whole number.
    const quick = cell.length <= 15 && !/e/i.test(cell) ? notation.plainNumber(cell) : Number.NaN;
    if (Number.isInteger(quick)) return quick >= least && quick <= most ? convert(quick) : undefined;
    const { kind, value, digits } = notation.read(cell);
    const exact = kind === "flag" ? BigInt(value) : parseInteger(digits);
    return exact !== undefined && exact >= min && exact <= max ? convert(exact) : undefined;
  };
}

function ambiguityError(file: CsvFile, row: Row, column: number): FormatError {
  return new FormatError(
    `${file.place(row, column)}: ${describe(row.cells[column])} may have a decimal mark or a thousands ` +
      'separator; pass decimal: "." or decimal: ","',
  );
}

/** @param textAdvice What the caller's user can do about a column that is meant to hold text. */
export function cellError(file: CsvFile, row: Row, column: number, dtype: NumericDType, textAdvice: string) {
  const cell = row.cells[column];
  const { kind } = file.notation.read(cell);
  if (kind === "ambiguous") return ambiguityError(file, row, column);
  const place = file.place(row, column);
  if (kind === "missing") {
    return new FormatError(`${place}: the value is missing, and ${dtype} has no NaN; read it as float64`);
  }
  if (kind !== "text" && !isInexact(dtype)) {
    return new FormatError(`${place}: expected a whole number that fits ${dtype}, found ${describe(cell)}`);
  }
  const advice = [`if that means no value, pass missing: [${describe(cell)}]`, textAdvice];
  if (cell.includes("#")) advice.push('if lines that begin with "#" are comments, pass comment: "#"');
  if (isNumberInAnyNotation(cell)) advice.unshift("if its marks mean otherwise, pass decimal");
  if (file.isNearTop(row)) advice.unshift("if the header is here or below, pass header: true and skipLines");
  return new FormatError(`${place}: expected a number, found ${describe(cell)}; ${advice.join("; ")}`);
}

/**
 * Makes a matrix of some columns of each run of rows.
 *
 * @param mayRound Whether a float dtype may round a whole number.
 */
export function matrixMaker(
  file: CsvFile,
  positions: readonly number[],
  dtype: NumericDType,
  mayRound: boolean,
  textAdvice: (column: number) => string,
): (rows: readonly Row[]) => View {
  const parse = cellParser(file.notation, dtype);
  const limit = safeMagnitude(dtype);
  function checkFits(row: Row, column: number, value: number): void {
    const cell = row.cells[column];
    if (!wouldChange(file.notation.read(cell).digits, value, dtype, mayRound)) return;
    throw precisionError(file.place(row, column), cell, value, dtype);
  }
  return (rows) => {
    const matrix = allocate(carrierOf(dtype), [rows.length, positions.length]);
    const items = itemsToFill(matrix);
    let at = 0;
    for (const row of rows) {
      for (const column of positions) {
        const value = parse(row.cells[column]);
        if (value === undefined) throw cellError(file, row, column, dtype, textAdvice(column));
        if (value > limit || value < -limit) checkFits(row, column, value as number);
        items[at++] = value;
      }
    }
    return castView(matrix, dtype);
  };
}
