// Makes `ndkit/shape` stand for `@ndkit/shape`, and so on for each package that ndkit is made of.
import { readFileSync, writeFileSync } from "node:fs";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
for (const name of Object.keys(dependencies)) {
  for (const ending of ["js", "d.ts"]) {
    writeFileSync(`${name.replace("@ndkit", "dist")}.${ending}`, `export * from "${name}";\n`);
  }
}
