// A canvas to draw on, with a mouse, a pen or a finger.
import type { Drawing } from "./messages.ts";

/** About as thick, for a digit that fills the pad, as the strokes of MNIST. */
const STROKE = 24;

/** Calls `onChange` after each stroke. It returns a function that clears the pad. */
export function makePad(canvas: HTMLCanvasElement, onChange: (drawing: Drawing) => void): () => void {
  const side = canvas.width;
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  pen.lineWidth = STROKE;
  pen.lineCap = "round";

  const announce = () => {
    const { data } = pen.getImageData(0, 0, side, side);
    onChange({ side, ink: Uint8Array.from({ length: side * side }, (_, pixel) => data[4 * pixel + 3]) });
  };
  let last = { x: 0, y: 0 };
  const drawTo = ({ offsetX: x, offsetY: y }: PointerEvent) => {
    pen.beginPath();
    pen.moveTo(last.x, last.y);
    pen.lineTo(x, y);
    pen.stroke();
    last = { x, y };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = { x: event.offsetX, y: event.offsetY };
    drawTo(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) drawTo(event);
  });
  canvas.addEventListener("lostpointercapture", announce);
  return () => {
    pen.clearRect(0, 0, side, side);
    announce();
  };
}
