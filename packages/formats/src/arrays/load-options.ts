// The options that the loaders of arrays have in common.
import { copyView, isShared, sharedCopy, type View } from "@ndkit/engine";
import { NDArray } from "@ndkit/ndarray";
import { ArgumentError, checkDType, checkFlag, type DType } from "@ndkit/primitives";
import { checkTexts } from "../arguments.ts";
import { checkReadOptions, type ReadOptions, readOptionNames } from "../bytes/read-options.ts";
import type { Request } from "./contents.ts";

/** The options of {@link load}. */
export interface LoadOptions<D extends DType = DType> extends ReadOptions {
  /**
   * The dtype that the file must have, unless `convert` is set. It is the result's type.
   * `"bfloat16"` also says that NumPy's raw type `V2` holds that dtype, as it does in files from JAX.
   */
  readonly dtype?: D;
  /** Converts any other dtype to `dtype`, as `astype` does, but a piece at a time while it reads. */
  readonly convert?: boolean;
  /** Puts the items in a `SharedArrayBuffer`, so that `toMessage` lets another thread see the same memory. */
  readonly shared?: boolean;
  /**
   * Maps a file on disk into memory, so that items are read when they are used. A write to an array never reaches the
   * file. What cannot be mapped, such as gzip data or a URL, is read as usual.
   */
  readonly mmap?: boolean;
}

export const loadOptionNames = ["dtype", "convert", "shared", "mmap", ...readOptionNames];

export function readLoadOptions(op: string, options: LoadOptions | undefined): Omit<Request, "reads"> {
  const dtype = options?.dtype === undefined ? undefined : checkDType(op, options.dtype);
  const [converts, isShared, isMapped] = (["convert", "shared", "mmap"] as const).map((name) =>
    checkFlag(op, name, options?.[name]),
  );
  if (converts && dtype === undefined)
    throw new ArgumentError(`${op}: convert needs the option dtype, which says what to convert to`);
  if (isShared && isMapped)
    throw new ArgumentError(`${op}: a mapping belongs to one thread, so pass mmap or shared, not both`);
  return { dtype, converts, isShared, isMapped };
}

export function namesOf(op: string, options: { readonly names?: readonly string[] } | undefined) {
  return options?.names === undefined ? undefined : new Set(checkTexts(op, "names", options.names));
}

export const contextOf = (op: string, options?: ReadOptions) => ({
  ...checkReadOptions(op, options),
  declaresLength: true,
});

/** Does what the request asks and the format's reader has left undone. */
export function arrayOf(op: string, view: View, request: Request): NDArray {
  const { dtype = view.dtype } = request;
  if (dtype === view.dtype && (!request.isShared || isShared(view))) return new NDArray(view);
  const placed = request.isShared ? sharedCopy(op, view, dtype) : copyView(view, dtype);
  view.storage.dispose();
  return new NDArray(placed);
}
