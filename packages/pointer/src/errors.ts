import { describe, NdkitError } from "@ndkit/primitives";

/** A null pointer was read, written or called. */
export class NullPointerError extends NdkitError {
  override name = "NullPointerError";
}

/** Memory or a callback was used after it was freed. Its pointers are null by then. */
export class FreedError extends NullPointerError {
  override name = "FreedError";
}

/** An access falls outside a pointer's capacity, or outside the memory that it points into. */
export class BoundsError extends NdkitError {
  override name = "BoundsError";
}

/** A shared library or one of its symbols cannot be loaded, or this machine cannot call C at all. */
export class LibraryError extends NdkitError {
  override name = "LibraryError";
}

/** Reports an error that has no caller to be thrown to. Left uncaught, it would end the process. */
export function warnOf(source: string, cause: unknown): void {
  const warning = new NdkitError(
    `${source} threw: ${cause instanceof Error ? cause.message : describe(cause)}`,
    { cause },
  );
  process.emitWarning(warning);
}
