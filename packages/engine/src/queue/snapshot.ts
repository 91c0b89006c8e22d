// Copy-on-write snapshots, for code that reads an array later. One holds the queue's node, just as a recipe does.

import type { Device } from "../devices/device.ts";
import { View } from "../view.ts";
import { isLazy, Node } from "./node.ts";
import { evaluateNodes } from "./queue.ts";

/** The items that a view has now, whatever is written or disposed afterwards. Its memory must not be exposed. */
export class Snapshot {
  readonly #view: View;
  readonly #node: Node;

  constructor(view: View) {
    const { storage } = view;
    storage.pending ??= new Node(storage, undefined, evaluateNodes);
    this.#view = view;
    this.#node = storage.pending as Node;
    this.#node.holders++;
    // A schedule would learn this, but only after a first run by other jobs.
    if ((storage.device as Device | undefined)?.hasCostlyJobs && isLazy(this.#node))
      this.#node.isWanted = true;
  }

  /** The very view that it was made from, unless the items have had to move. */
  read(): View {
    const view = this.#view;
    const node = this.#node;
    if (node.isOwned) return view;
    node.beforeRead();
    return new View(view.descriptor, node.storage, view.offset);
  }

  /** Spares the next write its copy. A snapshot that is only dropped costs no more than that. */
  release(): void {
    this.#node.release();
  }
}
