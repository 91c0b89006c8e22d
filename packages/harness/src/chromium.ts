// Finds the browser for tests. Playwright drives one that is already installed, and downloads none.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = process.env.PATH?.split(delimiter) ?? [];
const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);

/** The variable CHROMIUM names the executable, if it is not on the PATH. */
export const chromiumLaunch = {
  executablePath: process.env.CHROMIUM ?? onPath,
  // The last gives WebGPU a software adapter.
  args: ["--disable-gpu", "--disable-quic", "--enable-unsafe-webgpu"],
};

/** Under CI, the tests that need it run anyway, and fail. */
export const lacksChromium = chromiumLaunch.executablePath === undefined && process.env.CI !== "true";
