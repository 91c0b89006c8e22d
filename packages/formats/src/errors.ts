import { NdkitError } from "@ndkit/primitives";

/** A file's bytes are not in a known format, or break that format's rules. */
export class FormatError extends NdkitError {
  override name = "FormatError";
}

/** A file, a URL or a stream cannot be read or written. `cause` is the platform's own error, if there was one. */
export class FileError extends NdkitError {
  override name = "FileError";
}

/** What went wrong, according to an error of the platform, a library or a caller's stream. */
export function reasonOf(error: unknown): string {
  const { message, syscall, errno, cause } = Object(error) as NodeJS.ErrnoException;
  // A system error's own message repeats the path, which may be that of a temporary file.
  const known = syscall && globalThis.process?.getBuiltinModule?.("node:util").getSystemErrorMap();
  if (known) return known.get(errno ?? 0)?.[1] ?? message;
  // `fetch` and the compression streams keep the particulars in the cause.
  return [message, (cause as Error | undefined)?.message].filter(Boolean).join(": ") || String(error);
}

/** A {@link FileError} for a failure of the platform. ndkit's own errors are already named, and stay as they are. */
export function fileError(label: string, failedToBe: "read" | "written", cause: unknown): NdkitError {
  if (cause instanceof NdkitError) return cause;
  return new FileError(`${label}: cannot be ${failedToBe}: ${reasonOf(cause)}`, { cause });
}

/** For `catch`: gives undefined where a system error has one of these codes. */
export const unless =
  (...codes: string[]) =>
  (error: NodeJS.ErrnoException) => {
    if (!codes.includes(error.code ?? "")) throw error;
  };
