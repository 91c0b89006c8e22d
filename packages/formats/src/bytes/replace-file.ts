// Writes a file on disk so that its path holds either the old bytes or all the new ones, even after a crash.
import { FileError } from "../errors.ts";
import { type FileHandle, type FileSystem, fileSystem, type Location } from "./locations.ts";
import type { Chunks } from "./streams.ts";

type Ownership = { readonly uid: number; readonly gid: number; readonly mode: number };

const OWNER = 0o700;
const GROUP = 0o070;
const OTHERS = 0o007;
const OWNER_ONLY = 0o600;
/** Linux follows no more. */
const MAX_LINKS = 40;

/** For `catch`: gives undefined where the error has one of these codes. */
const unless =
  (...codes: string[]) =>
  (error: NodeJS.ErrnoException) => {
    if (!codes.includes(error.code ?? "")) throw error;
  };

/** The file that writing to `path` would change or create. Renaming onto a link would replace the link. */
async function followLinks(fs: FileSystem, path: string): Promise<string> {
  const { basename, dirname, isAbsolute, join, sep } = process.getBuiltinModule("node:path");
  let current = path;
  for (let links = 0; links <= MAX_LINKS; links++) {
    const folder = await fs.realpath(dirname(current));
    const file = join(folder, basename(current));
    const link = await fs.readlink(file).catch(unless("ENOENT", "EINVAL"));
    if (link === undefined) return file;
    // Not `join`, which would take ".." out before the links in front of it are followed.
    current = isAbsolute(link) ? link : folder + sep + link;
  }
  throw new Error("too many symbolic links");
}

/** Gives a new file the owner and the permissions of the old one, as far as this process may. */
async function inherit(file: FileHandle, { uid, gid, mode }: Ownership): Promise<void> {
  await file
    .chown(uid, gid)
    .catch(() => file.chown(-1, gid))
    .catch(() => {});
  // What the old group could do must not pass to another, which gets only what everyone had.
  const group = (await file.stat()).gid === gid ? mode & GROUP : (mode & OTHERS) << 3;
  // Some file systems have no permissions to set.
  await file.chmod((mode & (OWNER | OTHERS)) | group).catch(unless("EPERM", "ENOTSUP", "ENOSYS"));
}

async function writeAll(file: FileHandle, chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) await file.writeFile(chunk);
}

async function writeAndRename(fs: FileSystem, path: string, old: Ownership | undefined, chunks: Chunks) {
  const { dirname, join } = process.getBuiltinModule("node:path");
  // Beside the file, since a rename cannot leave its file system.
  const temporary = join(dirname(path), `.ndkit-${crypto.randomUUID()}.tmp`);
  const file = await fs.open(temporary, "wx", old && OWNER_ONLY);
  try {
    await writeAll(file, chunks);
    if (old) await inherit(file, old);
    // Otherwise the rename could reach the disk before the bytes do.
    await file.sync().catch(unless("EINVAL", "ENOTSUP"));
    await file.close();
    await fs.rename(temporary, path);
  } catch (error) {
    await file.close().catch(() => {});
    await fs.unlink(temporary).catch(() => {});
    throw error;
  }
}

export async function replaceFile({ label, address }: Location, chunks: Chunks): Promise<void> {
  const fs = fileSystem();
  if (fs === undefined) {
    throw new FileError(`${label}: there is no file system here; save to bytes or to a stream`);
  }
  const { sep } = process.getBuiltinModule("node:path");
  const { fileURLToPath } = process.getBuiltinModule("node:url");
  const path = typeof address === "string" ? address : fileURLToPath(address);
  const old = await fs.stat(path).catch(unless("ENOENT"));
  if (old?.isDirectory() || path === "" || path.endsWith("/") || path.endsWith(sep)) {
    throw new FileError(`${label}: expected a file, found a directory`);
  }
  // A pipe or a device has no old bytes to keep, and must stay what it is.
  if (old && !old.isFile()) {
    const file = await fs.open(path, "w");
    return writeAll(file, chunks).finally(() => file.close());
  }
  // A rename asks only the folder's permission, but a read-only file is meant to stay.
  if (old) await fs.access(path, fs.constants.W_OK);
  return writeAndRename(fs, await followLinks(fs, path), old ?? undefined, chunks);
}
