// Tells paths from URLs, and names them in messages.
import { ArgumentError } from "@ndkit/primitives";

/** A scheme has at least two letters, which tells it from a Windows drive. */
const URL_START = /^([a-z][a-z\d+.-]+:\/\/|blob:|data:[^,]*,)/i;
const MAX_SHOWN_URL = 300;

export interface Location {
  /** What errors begin with. */
  readonly label: string;
  /** A path, or a URL of any scheme. */
  readonly address: string | URL;
  readonly isFile: boolean;
}

export function isLocation(value: unknown): value is string | URL {
  return typeof value === "string" || value instanceof URL;
}

/** Without the user, the password and the query, which may hold a secret. */
export function nameOfUrl(url: URL): string {
  const shown = Object.assign(new URL(url), { username: "", password: "", search: "", hash: "" });
  return JSON.stringify(shown.href.slice(0, MAX_SHOWN_URL));
}

/** @param base What a path is relative to where there are no files, as in a page. */
export function locate(op: string, given: string | URL, base?: string): Location {
  if (typeof given === "string" && !URL_START.test(given) && base === undefined) {
    return { label: `${op}: ${JSON.stringify(given)}`, address: given, isFile: true };
  }
  const url = URL.parse(given, base);
  if (url === null) throw new ArgumentError(`${op}: expected a path or a URL, received a malformed URL`);
  return { label: `${op}: ${nameOfUrl(url)}`, address: url, isFile: url.protocol === "file:" };
}

/** Node's modules are looked up at run time, so that the package bundles for browsers. There this is undefined. */
export function fileSystem() {
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  return fs as typeof fs | undefined;
}

export type FileSystem = NonNullable<ReturnType<typeof fileSystem>>;
export type FileHandle = Awaited<ReturnType<FileSystem["open"]>>;

/** As {@link locate}, for reading. Where there is no file system, a relative path is a URL that starts from the page's. */
export function locateSource(op: string, source: string | URL): Location {
  return locate(op, source, fileSystem() ? undefined : globalThis.location?.href);
}
