// Writes files on disk so that a path holds either the old bytes or all the new ones, even after a crash.

import { Semaphore } from "@ndkit/primitives/internal";
import { FileError, fileError, reasonOf, unless } from "../errors.ts";
import type { FileHandle, FileSystem } from "./locations.ts";
import type { Chunks } from "./streams.ts";

type Ownership = { readonly uid: number; readonly gid: number; readonly mode: number };

const OWNER = 0o700;
const GROUP = 0o070;
const OTHERS = 0o007;
const OWNER_ONLY = 0o600;
/** How a folder refuses a new file, and a mount point a rename, though the file itself may be writable. */
const FOLDER_REFUSALS = ["EACCES", "EPERM", "EROFS", "EBUSY", "EXDEV"];

/** By real path, for as long as any save to it is at work: how many are, and the latest call to have committed. */
const savesByPath = new Map<string, { active: number; committed: number }>();
let calls = 0;
const renaming = new Semaphore(1);

/** Under `node --permission`, a file's owner, mode and flushing cannot be set through its descriptor. */
const isSandboxed = () => process.permission !== undefined;

function unsafeToReplace(label: string, reason: string, cause: unknown): FileError {
  const advice = "to write over it in place, save to a stream, such as fs.createWriteStream(path)";
  return new FileError(`${label}: cannot be replaced safely, ${reason}; ${advice}`, { cause });
}

/** As `fileError`, with what to do where `node --permission` allows writing to the file but no more. */
export function writeError(label: string, path: string, cause: unknown) {
  if (Object(cause).code !== "ERR_ACCESS_DENIED" || !process.permission.has("fs.write", path)) {
    return fileError(label, "written", cause);
  }
  return unsafeToReplace(label, "which needs --allow-fs-read and --allow-fs-write for its folder", cause);
}

/** The new contents of one path, which wait in a temporary file until {@link commit}. It must be released. */
export class Replacement {
  readonly #fs: FileSystem;
  readonly #label: string;
  readonly #path: string;
  readonly #old: Ownership | undefined;
  readonly #call = ++calls;
  readonly #saves: { active: number; committed: number };
  #temporary: string | undefined;

  /** @param path The file's real path, with no links in it. */
  constructor(fs: FileSystem, label: string, path: string, old: Ownership | undefined) {
    this.#fs = fs;
    this.#label = label;
    this.#path = path;
    this.#old = old;
    this.#saves = savesByPath.get(path) ?? { active: 0, committed: 0 };
    this.#saves.active++;
    savesByPath.set(path, this.#saves);
  }

  /**
   * Puts all the files in place, or none. Where a later call has saved to a path already, its file stays.
   *
   * One file is one atomic rename. Several are not, so the old ones are first moved aside: a crash can then
   * leave a file missing, but never an old one beside a new one.
   */
  static commit(replacements: readonly Replacement[]): Promise<void> {
    return renaming.run(async () => {
      const files = replacements.filter((file) => file.#call > file.#saves.committed);
      const done: [file: Replacement, from: string, to: string][] = [];
      const backups: [file: Replacement, path: string][] = [];
      async function rename(file: Replacement, from: string, to: string) {
        await file.#fs.rename(from, to).catch(file.#fail);
        done.unshift([file, from, to]);
      }
      try {
        for (const file of files.length > 1 ? files : []) {
          if (!(await file.#fs.stat(file.#path).catch(() => undefined))?.isFile()) continue;
          const backup = file.#beside("old");
          await rename(file, file.#path, backup);
          backups.push([file, backup]);
        }
        for (const file of files) await rename(file, file.#temporary as string, file.#path);
      } catch (error) {
        for (const [file, from, to] of done) await file.#fs.rename(to, from).catch(() => {});
        throw error;
      }
      for (const file of files) [file.#saves.committed, file.#temporary] = [file.#call, undefined];
      for (const [file, backup] of backups) await file.#fs.unlink(backup).catch(() => {});
    });
  }

  async write(chunks: Chunks): Promise<void> {
    const { O_CREAT, O_DSYNC, O_EXCL, O_WRONLY, W_OK } = this.#fs.constants;
    // A rename asks only the folder's permission, but a read-only file is meant to stay.
    if (this.#old) await this.#fs.access(this.#path, W_OK);
    const temporary = this.#beside("tmp");
    const flags = O_WRONLY | O_CREAT | O_EXCL | (isSandboxed() ? O_DSYNC : 0);
    const file = await this.#fs.open(temporary, flags, this.#old && OWNER_ONLY).catch(this.#fail);
    this.#temporary = temporary;
    try {
      for await (const chunk of chunks) await file.writeFile(chunk);
      if (this.#old) await this.#inherit(file, temporary, this.#old);
      // Otherwise the rename could reach the disk before the bytes do.
      if (!isSandboxed()) await file.sync().catch(unless("EINVAL", "ENOTSUP"));
    } finally {
      await file.close();
    }
  }

  /** Deletes what was not committed. */
  async release(): Promise<void> {
    if (--this.#saves.active === 0) savesByPath.delete(this.#path);
    if (this.#temporary) await this.#fs.unlink(this.#temporary).catch(() => {});
  }

  /** A rename cannot leave its file system. */
  #beside(ending: string): string {
    const { dirname, join } = process.getBuiltinModule("node:path");
    return join(dirname(this.#path), `.ndkit-${crypto.randomUUID()}.${ending}`);
  }

  /** Gives the new file the owner and the permissions of the old one, as far as this process may. */
  async #inherit(file: FileHandle, path: string, { uid, gid, mode }: Ownership): Promise<void> {
    const chown = (user: number) =>
      isSandboxed() ? this.#fs.lchown(path, user, gid) : file.chown(user, gid);
    await chown(uid)
      .catch(() => chown(-1))
      .catch(() => {});
    // What the old group could do must not pass to another, which gets only what everyone had.
    const group = (await file.stat()).gid === gid ? mode & GROUP : (mode & OTHERS) << 3;
    const kept = (mode & (OWNER | OTHERS)) | group;
    const setting = isSandboxed() ? this.#fs.chmod(path, kept) : file.chmod(kept);
    // Some file systems have no permissions to set.
    await setting.catch(unless("EPERM", "ENOTSUP", "ENOSYS"));
  }

  readonly #fail = (cause: NodeJS.ErrnoException): never => {
    if (this.#old && FOLDER_REFUSALS.includes(cause.code ?? "")) {
      const reason = `since it is a mount point or its folder is read-only (${reasonOf(cause)})`;
      throw unsafeToReplace(this.#label, reason, cause);
    }
    throw writeError(this.#label, this.#path, cause);
  };
}
