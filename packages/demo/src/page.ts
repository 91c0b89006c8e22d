// Joins the worker to what the visitor sees. All the arithmetic is in the worker, so the page never stalls.
import { makeChart } from "./chart.ts";
import type { Report } from "./messages.ts";
import { makePad } from "./pad.ts";

const byId = (id: string) => document.getElementById(id) as HTMLElement;

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const plot = makeChart(byId("chart"));
const clear = makePad(byId("pad") as HTMLCanvasElement, (drawing) => worker.postMessage(drawing));
byId("clear").addEventListener("click", clear);

const bars = Array.from({ length: 10 }, (_, digit) => {
  const label = byId("probabilities").appendChild(document.createElement("label"));
  label.append(String(digit));
  return label.appendChild(Object.assign(document.createElement("progress"), { value: 0 }));
});

function showStatus(text: string): void {
  byId("status").textContent = text;
}

function showAnswer(probabilities: number[]): void {
  const best = probabilities.indexOf(Math.max(...probabilities));
  byId("answer").textContent = best < 0 ? "?" : String(best);
  for (const [digit, bar] of bars.entries()) bar.value = probabilities[digit] ?? 0;
}

worker.addEventListener("error", ({ message = "it did not load" }) =>
  showStatus(`The worker failed: ${message}`),
);
worker.addEventListener("message", ({ data: report }: MessageEvent<Report>) => {
  if (report.type === "started") {
    byId("device").textContent = `, on ${report.device}`;
  } else if (report.type === "loss") {
    plot(report.seen, report.loss);
    showStatus(`${report.seen.toLocaleString("en-US")} digits seen, loss ${report.loss.toFixed(3)}`);
  } else if (report.type === "trained") {
    const { seconds, accuracy } = report;
    const percent = (100 * accuracy).toFixed(1);
    showStatus(`Trained in ${seconds.toFixed(1)} s. It reads ${percent}% of unseen digits correctly.`);
  } else if (report.type === "answer") {
    showAnswer(report.probabilities);
  } else {
    showStatus(`Training failed: ${report.message}`);
  }
});
