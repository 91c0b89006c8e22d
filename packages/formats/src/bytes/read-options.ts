import { ArgumentError, describe } from "@ndkit/primitives";
import { checkSignal } from "@ndkit/primitives/internal";
import { entriesByName } from "../arguments.ts";

/** The options that every reader takes. */
export interface ReadOptions {
  /** Stops the reading and closes the source. The call then throws the signal's reason. */
  readonly signal?: AbortSignal;
  /** Sent with the requests for each URL that is given, but not to another origin that one redirects to. */
  readonly headers?: Headers | Readonly<Record<string, string>>;
}

export const readOptionNames = ["signal", "headers"] as const satisfies (keyof ReadOptions)[];

/** What the readers of one call, or of one epoch, have in common. */
export interface ReadContext {
  readonly signal?: AbortSignal;
  readonly headers?: Headers;
  /** The version of each path or URL that has been opened. Opening it again must find the same. */
  readonly versions?: Map<string, string>;
  /** Whether the format says how long it is, so that a file which is cut short shows by itself. */
  readonly declaresLength?: boolean;
}

/** Its errors show no value, which may be a secret. */
function checkHeaders(op: string, given: unknown): Headers {
  const entries = given instanceof Headers ? [...given] : entriesByName(given);
  if (entries === undefined) {
    const received = Array.isArray(given) ? "a list" : `a value of type ${typeof given}`;
    throw new ArgumentError(`${op}: headers must be a Headers or an object of strings, received ${received}`);
  }
  const headers = new Headers();
  for (const [name, value] of entries) {
    const subject = `${op}: the header ${describe(name)}`;
    if (typeof value !== "string")
      throw new ArgumentError(`${subject} must be a string, received ${typeof value}`);
    try {
      headers.append(name, value);
    } catch {
      throw new ArgumentError(`${subject} must have a valid name, and one line of Latin-1 text as its value`);
    }
  }
  if (!headers.has("range")) return headers;
  throw new ArgumentError(`${op}: headers cannot hold Range, since the reader chooses its own ranges`);
}

/** Takes the two options from among a function's others. */
export function checkReadOptions(op: string, { signal, headers }: ReadOptions = {}): ReadContext {
  return {
    signal: checkSignal(op, signal),
    headers: headers === undefined ? undefined : checkHeaders(op, headers),
    versions: new Map(),
  };
}
