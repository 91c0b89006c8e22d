import { NdkitError } from "@ndkit/primitives";

/** The base of the errors that a matrix's values cause. */
export class LinAlgError extends NdkitError {
  override name = "LinAlgError";
}

/** A matrix has no inverse. */
export class SingularMatrixError extends LinAlgError {
  override name = "SingularMatrixError";
}

/** A matrix has no Cholesky factor. */
export class NotPositiveDefiniteError extends LinAlgError {
  override name = "NotPositiveDefiniteError";
}

/** A matrix that is to be factorised holds NaN or an infinity. */
export class NonFiniteError extends LinAlgError {
  override name = "NonFiniteError";
}

/** An iteration reached its limit of steps. */
export class ConvergenceError extends LinAlgError {
  override name = "ConvergenceError";
}
