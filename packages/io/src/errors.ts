import { NdkitError } from "@ndkit/primitives";

/** An iterator was asked for a batch past the end of an epoch, or about one before the first. */
export class NoSuchElementError extends NdkitError {
  override name = "NoSuchElementError";
}
