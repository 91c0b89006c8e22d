// Files on disk. Node's modules are looked up at run time, so that the package bundles for browsers.
import { ArgumentError } from "@ndkit/primitives";
import { FileError } from "./errors.ts";
import type { Chunks } from "./reader.ts";

const CHUNK_BYTES = 2 ** 20;
/** A scheme has at least two letters, which tells it from a Windows drive. */
const URL_START = /^[a-z][a-z\d+.-]+:\/\//i;

export async function openFile(op: string, location: string | URL): Promise<Chunks> {
  const label = `${op}: ${JSON.stringify(String(location))}`;
  const path = typeof location === "string" && URL_START.test(location) ? URL.parse(location) : location;
  if (path === null || (path instanceof URL && path.protocol !== "file:")) {
    throw new ArgumentError(`${label}: expected a path or a file URL; to download, pass a response's body`);
  }
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const util = globalThis.process?.getBuiltinModule?.("node:util");
  if (fs === undefined) {
    throw new FileError(`${label}: there is no file system here; pass bytes, a Blob or a stream`);
  }
  const fail = (cause: NodeJS.ErrnoException): never => {
    const reason = util.getSystemErrorMap().get(cause.errno ?? 0)?.[1] ?? cause.message;
    throw new FileError(`${label}: cannot be read: ${reason}`, { cause });
  };

  const buffer = new Uint8Array(CHUNK_BYTES);
  const file = await fs.open(path).catch(fail);
  try {
    const stats = await file.stat().catch(fail);
    if (stats.isDirectory()) throw new FileError(`${label}: expected a file, found a directory`);
    return {
      label,
      // A pipe or a device has no size.
      size: stats.isFile() ? stats.size : undefined,
      async next() {
        const { bytesRead } = await file.read(buffer, 0, buffer.length, null).catch(fail);
        return bytesRead > 0 ? buffer.subarray(0, bytesRead) : undefined;
      },
      close: () => file.close(),
    };
  } catch (error) {
    await file.close();
    throw error;
  }
}
