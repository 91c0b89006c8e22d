// Shared by the tests and by the scenarios, which also run on Nodes that cannot read TypeScript.
import { DLManagedTensorVersioned as Tensor } from "@ndkit/interop";
import { loadLibrary } from "@ndkit/pointer";

export const loadFixture = (path) =>
  loadLibrary(path, {
    weigh: { args: [Tensor], returns: "float64" },
    finish: { args: [Tensor], returns: "void" },
    finish_on_thread: { args: [Tensor], returns: "void" },
    produce: { args: ["int64", "int64"], returns: Tensor },
    deletions: "int32*",
  });
