// Builds the workspace and shows the build's output only if it fails, so that what runs next has the screen.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

if (!existsSync("packages/ndkit/dist"))
  console.error("Building ndkit. The first build takes about three minutes.");
const { status, stdout, stderr } = spawnSync("turbo run build compile --output-logs=errors-only", {
  shell: true,
  encoding: "utf8",
  maxBuffer: 2 ** 26,
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
if (status !== 0) {
  console.error(stdout, stderr);
  process.exitCode = 1;
}
