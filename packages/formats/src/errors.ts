import { NdkitError } from "@ndkit/primitives";

/** A file's bytes are not in a known format, or break that format's rules. */
export class FormatError extends NdkitError {
  override name = "FormatError";
}

/** A file or a stream cannot be read at all. `cause` is the platform's own error, if there was one. */
export class FileError extends NdkitError {
  override name = "FileError";
}
