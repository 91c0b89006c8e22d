// Builds and serves the page as `pnpm demo` does, and uses it in Chromium. It leaves build/demo.png to look at.
import { join } from "node:path";
import { chromiumLaunch, lacksChromium } from "@ndkit/harness/chromium";
import { type Browser, chromium, type Page } from "playwright";
import { build, type PreviewServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const root = join(import.meta.dirname, "..");

/** On a software GPU, even an answer waits for several steps of training. */
const PATIENCE = 240_000;

const arc = (x, y, width, height, from, to) =>
  Array.from({ length: 25 }, (_, i) => {
    const angle = 2 * Math.PI * (from + ((to - from) * i) / 24);
    return [x + width * Math.sin(angle), y - height * Math.cos(angle)];
  });
const through = (...numbers) => numbers.flatMap((x, i) => (i % 2 === 0 ? [[x, numbers[i + 1]]] : []));

/** The strokes of each drawing. Some are small or off the middle, as visitors' are. */
const drawings = [
  [0, [arc(100, 110, 50, 75, 0, 1)]],
  [1, [through(230, 50, 222, 220)]],
  [4, [through(90, 40, 70, 150, 210, 150), through(180, 40, 175, 245)]],
  [7, [through(60, 60, 210, 60, 120, 240)]],
  [3, [[...arc(135, 90, 60, 48, -0.2, 0.5), ...arc(135, 190, 68, 52, 0, 0.7)]]],
];

describe.skipIf(lacksChromium)("the demo (needs Chromium)", () => {
  let server: PreviewServer;
  let browser: Browser;
  let page: Page;
  const complaints = [];

  beforeAll(async () => {
    await build({ root, logLevel: "error" });
    server = await preview({ root, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
    browser = await chromium.launch(chromiumLaunch);
    page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    await page.goto(server.resolvedUrls.local[0]);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });

  const answer = () => expect.poll(() => page.textContent("#answer"), { timeout: PATIENCE });

  async function draw(strokes) {
    const pad = await page.locator("#pad").boundingBox();
    for (const [start, ...rest] of strokes) {
      await page.mouse.move(pad.x + start[0], pad.y + start[1]);
      await page.mouse.down();
      for (const [x, y] of rest) await page.mouse.move(pad.x + x, pad.y + y);
      await page.mouse.up();
    }
  }

  test("trains in its worker, and plots a falling loss", async () => {
    await page.getByText(/Trained|failed/).waitFor({ timeout: PATIENCE });
    const status = await page.textContent("#status");
    expect(Number(/It reads ([\d.]+)%/.exec(status)?.[1]), status).toBeGreaterThan(96.5);
    // This browser's WebGPU is software.
    expect(await page.textContent("#device")).toBe(", on the processor (wasm)");
    const points = (await page.getAttribute("#chart polyline", "points")).split(" ");
    const heights = points.map((point) => Number(point.split(",")[1]));
    expect(heights.length).toBeGreaterThan(100);
    expect(heights.at(-1) - heights[0]).toBeGreaterThan(120);
  });

  test.each(drawings)("reads a drawn %i", async (digit, strokes) => {
    await page.click("#clear");
    await answer().toBe("?");
    await draw(strokes);
    await answer().toBe(String(digit));
    await page.screenshot({ path: join(root, "../../build/demo.png") });
  });

  test("has broken no rule of a policy that refuses eval, in the worker too", async () => {
    expect(complaints).toEqual([]);
    // Code that the debugger runs is exempt, until it has waited for a timer.
    const tryEval = 'new Promise((go) => setTimeout(go)).then(() => eval("1")).catch((error) => error.name)';
    expect(await page.workers()[0].evaluate(tryEval)).toBe("EvalError");
  });

  test("trains on an adapter that says it is a real GPU, and answers meanwhile", async () => {
    const pose = 'Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });';
    await page.route("**/worker-*.js", async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: pose + (await response.text()) });
    });
    await page.reload();
    const lossAt = async (seen) => {
      const status = page.getByText(new RegExp(`^${seen} digits seen|failed`));
      return Number(/loss ([\d.]+)/.exec(await status.textContent({ timeout: PATIENCE }))?.[1]);
    };
    const first = await lossAt(64);
    expect(await page.textContent("#device")).toMatch(/^, on the GPU \(.*swiftshader/i);
    const [later] = await Promise.all([lossAt(384), draw(drawings[1][1])]);
    expect(later).toBeLessThan(first);
    await answer().toMatch(/^\d$/);
    expect(complaints).toEqual([]);
  });
});
