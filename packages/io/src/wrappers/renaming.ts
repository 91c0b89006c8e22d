import { entriesByName } from "@ndkit/formats/internal";
import { ArgumentError, describe } from "@ndkit/primitives";
import type { DataDesc } from "@ndkit/shape";
import { checkName } from "../base/sources.ts";

/** New names, by the old ones. */
export type Renaming = ReadonlyMap<string, string> | Readonly<Record<string, string>>;

/** @throws {@link ArgumentError} unless `list` is undefined or has a {@link Renaming} for each of `count` iterators. */
export function checkRenamings(
  op: string,
  option: string,
  list: unknown,
  count: number,
): Map<string, string>[] | undefined {
  if (list === undefined) return undefined;
  const refusal = () =>
    new ArgumentError(
      `${op}: ${option} must list ${count} maps from old names to new, one for each iterator, received ${describe(list)}`,
    );
  if (!Array.isArray(list) || list.length !== count) throw refusal();
  return Array.from(list, (renaming) => {
    const entries = entriesByName(renaming);
    if (entries === undefined) throw refusal();
    return new Map(entries.map(([old, name]) => [old, checkName(op, name)]));
  });
}

/** @throws {@link ArgumentError} if there is a renaming and it lacks one of the names. */
export function renamed(
  op: string,
  option: string,
  descs: readonly DataDesc[],
  renaming: ReadonlyMap<string, string> | undefined,
): readonly DataDesc[] {
  if (renaming === undefined) return descs;
  return descs.map((desc) => {
    const name = renaming.get(desc.name);
    if (name !== undefined) return desc.withName(name);
    throw new ArgumentError(
      `${op}: ${option} must rename ${describe(desc.name)}, but has only ${describe([...renaming.keys()])}`,
    );
  });
}
