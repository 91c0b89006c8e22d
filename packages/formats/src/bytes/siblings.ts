// The files beside a source, for a model that is kept in several.
import { isLocation, locateSource } from "./locations.ts";
import type { ReadContext } from "./read-options.ts";
import type { ByteReader } from "./reader.ts";
import { type Source, withReader } from "./sources.ts";

export interface Siblings {
  /** The source's own name within its folder. */
  readonly ownName: string;
  /** Runs `read` on a file, and closes it. A name that comes from a file must first pass {@link staysInFolder}. */
  read<T>(name: string, read: (reader: ByteReader) => Promise<T>): Promise<T>;
}

/** Whether a name that a file gives leads only into that file's folder, on every system and in a URL. */
export function staysInFolder(name: string): boolean {
  // Windows drops the spaces that end a name, so ".. " would go up too.
  return name.isWellFormed() && name.split("/").every((part) => !/^[. ]*$|[\\:\0]/.test(part));
}

/**
 * Undefined for a source that is in no folder, such as bytes or a `data:` URL. Links are not resolved: in Hugging
 * Face's cache, each file of a model is a link to somewhere else.
 */
export function siblingsOf(op: string, source: Source, context: ReadContext): Siblings | undefined {
  if (!isLocation(source)) return undefined;
  const { address } = locateSource(op, source);
  if (typeof address === "string") {
    const separators = globalThis.process?.platform === "win32" ? ["/", "\\"] : ["/"];
    const cut = 1 + Math.max(...separators.map((separator) => address.lastIndexOf(separator)));
    return {
      ownName: address.slice(cut),
      read: (name, read) => withReader(op, address.slice(0, cut) + name, context, read),
    };
  }
  if (!URL.canParse(".", address)) return undefined;
  const encoded = (name: string) => name.split("/").map(encodeURIComponent).join("/");
  const ownName = address.pathname.slice(address.pathname.lastIndexOf("/") + 1);
  return {
    // As a query's value it is decoded without an error for a stray "%".
    ownName: new URLSearchParams(`name=${ownName.replace(/[+&]/g, encodeURIComponent)}`).get(
      "name",
    ) as string,
    read: (name, read) => withReader(op, new URL(encoded(name), address), context, read),
  };
}
