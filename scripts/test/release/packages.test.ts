// Each package, installed from the tarballs with nothing but what it depends on.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import {
  checkTypes,
  hostBinary,
  install,
  installPacked,
  packInto,
  published,
  run,
  runExamples,
  tarballOf,
  temporaryFolder,
} from "../installing.ts";

const tarballs = temporaryFolder();
beforeAll(() => packInto(tarballs));

describe.each(published)("$name, installed alone", ({ name, folder }) => {
  const project = temporaryFolder();
  beforeAll(() => installPacked(project, tarballs, name));

  // Its README shows it at work under another package.
  if (name === "@ndkit/native") {
    test("loads the addon", async () => {
      const script = `typeof require("${name}").loadAddon().runProgram`;
      expect(await run(project, process.execPath, "-p", script)).toBe("function\n");
    });
  } else {
    test("runs its README", () => runExamples(project, join(folder, "README.md"), process.execPath));
  }

  test("has types", () =>
    checkTypes(project, { options: { module: "nodenext" }, source: `export * from "${name}";` }));
});

describe("this platform's binary, installed alone", () => {
  const project = temporaryFolder();

  test("gives the path of an addon that loads", async () => {
    await install(project, [tarballOf(tarballs, hostBinary)]);
    const script = `typeof require(require("${hostBinary.name}")).runProgram`;
    expect(await run(project, process.execPath, "-p", script)).toBe("function\n");
  });
});
