import { fileError } from "../errors.ts";
import { fileSystem, isLocation, locate } from "./locations.ts";
import type { Source } from "./sources.ts";

const byName = (a: string, b: string) => a.localeCompare(b, "en", { numeric: true });

/**
 * The files of a folder in order of name, with part-2 before part-10. Names that begin with "." or "_" are
 * left out, as Spark's checksums and markers are. Any other source stands for itself.
 */
export async function filesOf(op: string, source: Source): Promise<Source[]> {
  const fs = fileSystem();
  const location = fs && isLocation(source) ? locate(op, source) : undefined;
  if (!fs || !location?.isFile) return [source];
  // Opening it will say what is wrong with it.
  const stats = await fs.stat(location.address).catch(() => undefined);
  if (!stats?.isDirectory()) return [source];
  try {
    const [folder, names] = [await fs.realpath(location.address), await fs.readdir(location.address)];
    return names
      .filter((name) => !/^[._]/.test(name))
      .sort(byName)
      .map((name) => `${folder}/${name}`);
  } catch (error) {
    throw fileError(location.label, "read", error);
  }
}
