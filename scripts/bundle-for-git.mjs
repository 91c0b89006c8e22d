// Makes the workspace's root installable from a git URL: it builds the packages, copies them into
// dist/node_modules, and writes a file in dist that re-exports each. It is plain JavaScript, for Node 20.
//
// npm runs `prepare` for a git dependency, and pnpm runs `prepack`. pnpm also runs `prepare` after an ordinary
// install in a checkout, where there is nothing to do.
import { execSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

function build() {
  const pnpm = `npx -y ${readManifest(".").packageManager}`;
  // npm hands its own settings down, such as the folder that it is installing into. Those of the network stay.
  const isInherited = (name) =>
    /^npm_config_(prefix|local_prefix|global|omit|include|only|production)$/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isInherited(name)));
  // With CI set, pnpm replaces npm's node_modules without asking.
  const run = (command) => execSync(command, { stdio: ["ignore", 2, 2], env: { ...env, CI: "true" } });
  run(`${pnpm} install --frozen-lockfile --filter . --filter ndkit...`);
  run(`${pnpm} run build --filter ndkit...`);
}

function reexport(file, specifier) {
  for (const ending of ["js", "d.ts"])
    writeFileSync(`dist/${file}.${ending}`, `export * from "${specifier}";\n`);
}

function copy(folder) {
  const { name, files } = readManifest(folder);
  for (const file of ["package.json", ...files].filter((file) => existsSync(join(folder, file)))) {
    cpSync(join(folder, file), join("dist/node_modules", name, file), { recursive: true });
  }
}

function bundle() {
  rmSync("dist", { recursive: true, force: true });
  for (const target of readdirSync("binaries")) copy(join("binaries", target));
  for (const name of readdirSync("packages")) {
    const folder = join("packages", name);
    const manifest = readManifest(folder);
    if (manifest.private) continue;
    copy(folder);
    reexport(name === "ndkit" ? "index" : name, manifest.name);
  }
  reexport("browser", "ndkit/browser");
}

if (!process.argv.includes("--npm-only") || process.env.npm_config_user_agent?.startsWith("npm/")) {
  build();
  bundle();
}
