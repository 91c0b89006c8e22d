import { NdkitError } from "@ndkit/primitives";

/** An array was used after its memory was disposed of, or transferred to another thread. */
export class DisposedError extends NdkitError {
  override name = "DisposedError";
}

export function disposedError(loss?: string): DisposedError {
  return new DisposedError(loss ?? "the array, or the one it is a view of, has been disposed");
}

/** An array's strides do not allow the request: writing to a broadcast view, or `data` of a strided one. */
export class LayoutError extends NdkitError {
  override name = "LayoutError";
}

/** A backend or a device cannot do what was asked: it is missing or lost, or an array lies on another. */
export class BackendError extends NdkitError {
  override name = "BackendError";
}

export function notOnHost(op: string, device: string): BackendError {
  return new BackendError(
    `${op}: needs the items on the cpu, but they are on ${device}; use await x.toHost() first`,
  );
}

/** A derivative is asked for that does not exist, or that could not be trusted. */
export class GradientError extends NdkitError {
  override name = "GradientError";
}
