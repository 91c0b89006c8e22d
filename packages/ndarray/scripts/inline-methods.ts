// methods.ts adds to NDArray's type through `declare module "./ndarray.ts"`. The bundled declarations have both in one
// file, and no such module, so the block is unwrapped there.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const BLOCK = /^declare module "\.\/ndarray\.ts" \{\n(.*?)^\}\n/ms;

for (const name of readdirSync("dist").filter((file) => file.endsWith(".d.ts"))) {
  const path = `dist/${name}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(BLOCK, "$1"));
}
