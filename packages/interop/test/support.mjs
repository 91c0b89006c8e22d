// Shared by the tests and by the scenarios, which also run on Nodes that cannot read TypeScript.
import { DLManagedTensor, DLManagedTensorVersioned as Tensor } from "@ndkit/interop";
import { loadLibrary } from "@ndkit/pointer";

export const loadFixture = (path) =>
  loadLibrary(path, {
    weigh: { args: [Tensor], returns: "float64" },
    finish: { args: [Tensor], returns: "void" },
    finish_on_thread: { args: [Tensor], returns: "void" },
    finish_and_wait: { args: [Tensor], returns: "void" },
    finish_at_exit: { args: [Tensor], returns: "void" },
    produce_protected: { args: [], returns: Tensor },
    produce_unversioned: { args: ["int64", "int64"], returns: DLManagedTensor },
    produce: { args: ["int64", "int64"], returns: Tensor },
    deletions: "int32*",
  });
