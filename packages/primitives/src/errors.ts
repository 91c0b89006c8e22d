/** The base of every error that ndkit throws on purpose. */
export class NdkitError extends Error {
  override name = "NdkitError";
}

/** An argument or option has the wrong type, an unknown name or a value that makes no sense. */
export class ArgumentError extends NdkitError {
  override name = "ArgumentError";
}

/** A dtype is unknown, or does not suit the operation. */
export class DTypeError extends NdkitError {
  override name = "DTypeError";
}

/** A value would be changed by more than rounding: 300 as a uint8, or 1.5 as an int32. */
export class PrecisionError extends NdkitError {
  override name = "PrecisionError";
}

/** A request is past a stated limit, or more than memory can hold. */
export class LimitError extends NdkitError {
  override name = "LimitError";
}
