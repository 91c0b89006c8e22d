// Each way of installing ndkit, on each runtime. The git URL installs the last commit, not the working tree.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, test } from "vitest";
import { root } from "../examples.ts";
import {
  checkProgram,
  checkTypes,
  install,
  packInto,
  published,
  resolutions,
  runExamples,
  tarballOf,
  temporaryFolder,
} from "../installing.ts";

const TEN_MINUTES = 600_000;

/** The path that a runtime has once it is installed from npm, before the tests. */
function runtime(name, version) {
  const folder = temporaryFolder();
  beforeAll(() => install(folder, `${name}@${version}`), TEN_MINUTES);
  return join(folder, "node_modules/.bin", name);
}

const nodes = ["20.19.0", "24", "26"].map((version) => [version, runtime("node", version)]);
const deno = runtime("deno", "2");
const others = [
  ["Bun", [runtime("bun", "1")]],
  ["Deno", [deno, "run", "--allow-read", "--allow-env", "--allow-ffi"]],
  ["Deno, with no permissions,", [deno, "run"]],
];

const tarballs = temporaryFolder();
const sources = {
  async "the tarballs"() {
    await packInto(tarballs);
    return published.map((manifest) => tarballOf(tarballs, manifest));
  },
  "a git URL": () => [`ndkit@git+${pathToFileURL(root)}`],
};

describe.each(Object.keys(sources))("installed from %s", (source) => {
  const project = temporaryFolder();
  beforeAll(async () => install(project, ...(await sources[source]())), TEN_MINUTES);

  test.each(nodes)("Node %s uses the native backend", (_, node) => checkProgram(project, node));

  test.each(Object.keys(resolutions))("the types resolve under %s", (name) =>
    checkTypes(project, resolutions[name]),
  );

  test.each(others)("%s runs the README's example", (_, command) =>
    runExamples(project, "README.md", ...command),
  );
});
