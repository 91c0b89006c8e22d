import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lacksCompiler } from "@ndkit/harness";
import { expect, onTestFinished, test } from "vitest";
import { hostTarget } from "../src/binary.ts";

test.skipIf(lacksCompiler || process.platform !== "linux").each([
  ["/lib/ld-musl-x86_64.so.1", "musl"],
  ["/lib64/ld-linux-x86-64.so.2", "gnu"],
])("a program that is loaded by %s takes the %s binary", (loader, libc) => {
  const [folder, { execPath }] = [mkdtempSync(join(tmpdir(), "ndkit-")), process];
  onTestFinished(() => {
    process.execPath = execPath;
    rmSync(folder, { recursive: true });
  });
  process.execPath = join(folder, "node");
  const flags = ["-x", "c", "-", `-Wl,--dynamic-linker=${loader}`, "-o", process.execPath];
  execFileSync("cc", flags, { input: "int main(void) {}" });
  expect(hostTarget()).toBe(`linux-${process.arch}-${libc}`);
});
