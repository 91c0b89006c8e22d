// NumPy's .npz: a ZIP archive with a .npy file for each array.
import { ArgumentError, describe, LimitError } from "@ndkit/primitives";
import { PYTORCH_CHECKPOINT } from "../bytes/magic-numbers.ts";
import type { ByteReader } from "../bytes/reader.ts";
import type { Chunks } from "../bytes/streams.ts";
import { toUtf8 } from "../bytes/strings.ts";
import { listMembers, type Member } from "../bytes/zip.ts";
import { zip } from "../bytes/zip-writer.ts";
import { type Contents, MAX_ARRAYS } from "./contents.ts";
import { readItems } from "./items.ts";
import { isNpy } from "./npy/header.ts";
import { encodeNpy, readNpyArray } from "./npy/npy.ts";
import type { Outgoing } from "./outgoing.ts";

const SUFFIX = ".npy";
const MAX_MEMBER_NAME_BYTES = 2 ** 16 - 1;
/** What macOS adds to an archive that it makes. */
const FINDER_DATA = /^__MACOSX\/(.*\/)?\._/;
const PYTORCH_PICKLE = /^[^/]*\/data\.pkl$/;

const hasSuffix = ({ name }: Member) => name.endsWith(SUFFIX);
const arrayNameOf = (member: Member) =>
  hasSuffix(member) ? member.name.slice(0, -SUFFIX.length) : member.name;

/** The members that the names are, or else that they may be fields of. */
function membersFor(names: ReadonlySet<string>, present: ReadonlySet<string>): Set<string> {
  const chosen = new Set<string>();
  for (const name of names) {
    let end = name.length;
    while (end > 0 && !present.has(name.slice(0, end))) end = name.lastIndexOf(".", end - 1);
    if (end >= 0) chosen.add(name.slice(0, end));
  }
  return chosen;
}

async function readMember(member: Member, contents: Contents, mayBeOther: boolean): Promise<void> {
  const name = arrayNameOf(member);
  const reader = member.open();
  try {
    if (hasSuffix(member) || !mayBeOther || (await isNpy(reader))) {
      if (await readNpyArray(reader, contents, name, `${name}.`)) await reader.expectEnd();
    } else if (
      contents.declare(reader, 0, name, { dtype: "uint8", shape: [member.size], storedAs: "file" })
    ) {
      // NumPy too gives the bytes of a file that sits among the arrays.
      contents.arrays.set(
        name,
        await readItems(reader, { dtype: "uint8", shape: [member.size] }, contents.placement),
      );
      await reader.expectEnd();
    }
  } finally {
    await reader.close();
  }
}

export async function readNpz(reader: ByteReader, contents: Contents): Promise<void> {
  const members = (await listMembers(reader, MAX_ARRAYS)).filter(({ name }) => !FINDER_DATA.test(name));
  const hasArrays = members.some(hasSuffix);
  if (!hasArrays && members.some(({ name }) => PYTORCH_PICKLE.test(name))) {
    throw reader.error(`expected .npy members, found ${PYTORCH_CHECKPOINT}`, 0);
  }
  const { names } = contents.request;
  const chosen = names && membersFor(names, new Set(members.map(arrayNameOf)));
  for (const member of members) {
    if (chosen?.has(arrayNameOf(member)) ?? true) await readMember(member, contents, hasArrays);
    else contents.passedOver.push(arrayNameOf(member));
  }
}

export function writeNpz(op: string, arrays: readonly Outgoing[], deflates: boolean): Chunks {
  const members = arrays.map((array, index) => {
    const name = `${array.name ?? `arr_${index}`}${SUFFIX}`;
    // Python would cut the name short there.
    if (name.includes("\0")) {
      throw new ArgumentError(
        `${op}: a name in .npz cannot hold a zero character, received ${describe(array.name)}`,
      );
    }
    if (toUtf8(name).length > MAX_MEMBER_NAME_BYTES) {
      const most = MAX_MEMBER_NAME_BYTES - SUFFIX.length;
      throw new LimitError(`${op}: a name in .npz may have ${most} bytes, received ${describe(array.name)}`);
    }
    return { name, ...encodeNpy(op, array) };
  });
  return zip(members, deflates);
}
