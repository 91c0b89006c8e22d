// What the MNIST example shows in the terminal.
import * as nd from "ndkit";
import type { Device } from "./command.ts";
import { channelsFirst, type Dataset } from "./dataset.ts";
import { countParameters, formatCount } from "./progress.ts";

const PICTURES = 4;
/** In characters. Four of them fit in 80 columns. */
const PICTURE_WIDTH = 19;
/** The most pixels drawn along a side. Larger images are thinned. */
const MAX_SIDE = 32;
/** The bit of each dot of a Braille character, by row and then column. */
const BRAILLE_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];
const BRAILLE_BLANK = 0x2800;

function describeBackend(device: Device): string {
  if (device !== "cpu") return `${device.name}, ${device.description}`;
  const backend = nd.backend();
  const threads = `${backend.threads} ${backend.threads === 1 ? "thread" : "threads"}`;
  return `${backend.name}, ${backend.isa}, ${threads} (${backend.reason})`;
}

export function showSetup({ name, train, heldOut }: Dataset, model: object, device: Device): void {
  console.log(`backend  ${describeBackend(device)}`);
  console.log(`data     ${name}`);
  console.log(
    `images   ${formatCount(train.labels.size)} to train on and ${formatCount(heldOut.labels.size)} held out, ` +
      `each ${train.images.shape.slice(1).join(" × ")}`,
  );
  console.log(`network  convolutional, with ${countParameters(model)} parameters\n`);
}

/** Lines of Braille characters, with a dot for each pixel in the brighter half of the image's range. */
function draw(image: nd.NDArray): string[] {
  const matrix = channelsFirst(image.slice(nd.newaxis)).mean({ axis: [0, 1] });
  const step = Math.ceil(Math.max(...matrix.shape) / MAX_SIDE);
  const middle = (matrix.min().toNumber() + matrix.max().toNumber()) / 2;
  const isLit: boolean[][] = matrix.slice(`::${step}`, `::${step}`).greater(middle).toArray();
  const lines: string[] = [];
  for (let top = 0; top < isLit.length; top += 4) {
    let line = "";
    for (let left = 0; left < isLit[0].length; left += 2) {
      let code = BRAILLE_BLANK;
      for (const [row, bits] of BRAILLE_BITS.entries()) {
        for (const [column, bit] of bits.entries()) if (isLit[top + row]?.[left + column]) code |= bit;
      }
      line += String.fromCharCode(code);
    }
    lines.push(line);
  }
  return lines;
}

/** The first few held-out images side by side, each with what the network made of it. */
export function showPredictions({ heldOut, classes }: Dataset, probabilities: nd.NDArray): void {
  const columns = Array.from({ length: Math.min(PICTURES, heldOut.labels.size) }, (_, i) => {
    const predicted = probabilities.at(i).argmax().toNumber();
    const actual = heldOut.labels.at(i).toNumber();
    const confidence = Math.round(100 * probabilities.at(i, predicted).toNumber());
    return [
      ...draw(heldOut.images.at(i)),
      `predicted ${classes[predicted]} (${confidence}%)`,
      predicted === actual ? "✓ right" : `✗ it is ${classes[actual]}`,
    ];
  });
  const lines = columns[0].map((_, row) =>
    columns.map((column) => column[row].padEnd(PICTURE_WIDTH)).join(" "),
  );
  console.log(`\n${lines.map((line) => line.trimEnd()).join("\n")}\n`);
}
