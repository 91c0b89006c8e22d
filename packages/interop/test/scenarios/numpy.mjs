// DLPack against NumPy's own, with Python loaded into this process.
import { deepEqual, equal, throws } from "node:assert/strict";
import { fromDLPack, toDLPack } from "@ndkit/interop";
import * as nd from "@ndkit/ndarray";
import { loadLibrary, Pointer, PointerPointer } from "@ndkit/pointer";
import { dtypes, isNumeric } from "@ndkit/primitives";

// Python passes a tensor in a capsule, whose name says whether it has been taken.
const CAPSULES = `
import ctypes, weakref, numpy as np
from ctypes import c_char_p, c_void_p, py_object, pythonapi, PYFUNCTYPE
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
USED_UNVERSIONED = b"used_dltensor"
new_capsule = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", pythonapi))
address_in = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))
rename = PYFUNCTYPE(ctypes.c_int, py_object, c_char_p)(("PyCapsule_SetName", pythonapi))

class Offered:
    def __init__(self, address): self.address = address
    def __dlpack__(self, **options): return new_capsule(self.address, FRESH, None)
    def __dlpack_device__(self): return (1, 0)

def give(array, slot):
    capsule = array.__dlpack__(max_version=(1, 0))
    c_void_p.from_address(slot).value = address_in(capsule, FRESH)
    rename(capsule, USED)

def give_by_default(array, slot):
    capsule = array.__dlpack__()
    c_void_p.from_address(slot).value = address_in(capsule, b"dltensor")
    rename(capsule, USED_UNVERSIONED)
`;

/** Each view of a [2, 3, 4] array, as NumPy and as ndkit take it. */
const VIEWS = {
  x: (x) => x,
  "x.T": (x) => x.T,
  "x[1, ::-1, 1::2]": (x) => x.slice(1, "::-1", "1::2"),
  "x[1, 2, 3, ...]": (x) => x.at(1, 2, 3),
  "x[:0]": (x) => x.slice(":0"),
  "np.broadcast_to(x[1, 1], (3, 4))": (x) => nd.broadcastTo(x.at(1, 1), [3, 4]),
};

function startPython(library, searchPath) {
  const python = loadLibrary(
    library,
    {
      Py_InitializeEx: { args: ["int32"], returns: "void" },
      PyRun_SimpleString: { args: ["string"], returns: "int32" },
    },
    { global: true },
  );
  python.Py_InitializeEx(0);
  const run = (source) => equal(python.PyRun_SimpleString(source), 0, source);
  run(`import sys; sys.path = ${searchPath}\n${CAPSULES}`);
  return run;
}

export const scenarios = {
  "NumPy reads our tensors, and we read its, for every dtype that both have"(library, searchPath) {
    const run = startPython(library, searchPath);
    const slot = new PointerPointer(1);
    for (const dtype of dtypes.filter((dtype) => isNumeric(dtype) && dtype !== "bfloat16")) {
      const x = nd.arange(24).astype(dtype).reshape([2, 3, 4]);
      run(`x = np.arange(24).astype("${dtype}").reshape(2, 3, 4)`);
      for (const [theirs, view] of Object.entries(VIEWS)) {
        const sent = toDLPack(view(x));
        run(`y, z = np.from_dlpack(Offered(${sent.address()})), ${theirs}`);
        run("assert y.dtype == z.dtype and np.array_equal(y, z) and y.flags.writeable == z.flags.writeable");
        equal(sent.isNull(), false);
        run(`del y; give(z, ${slot.address()})`);
        equal(sent.isNull(), true);

        const received = fromDLPack(slot.get());
        deepEqual(
          [received.dtype, received.shape, received.toArray()],
          [dtype, view(x).shape, view(x).toArray()],
        );
        if (theirs.includes("broadcast")) throws(() => received.fill(0), { name: "LayoutError" });
        received.dispose();

        // NumPy has no way to mark an unversioned tensor as read-only, so it refuses to make one.
        if (theirs.includes("broadcast")) continue;
        run(`give_by_default(z, ${slot.address()})`);
        const unversioned = fromDLPack(slot.get());
        deepEqual([unversioned.dtype, unversioned.toArray()], [dtype, view(x).toArray()]);
        unversioned.dispose();
      }
    }

    for (const give of ["give", "give_by_default"]) {
      run(`x = np.zeros(3); ${give}(x, ${slot.address()}); watched = weakref.ref(x); del x`);
      const shared = fromDLPack(slot.get()).fill(5);
      run("assert watched().sum() == 15");
      shared.dispose();
      run("assert watched() is None");
    }
    equal(Pointer.totalCount(), 1);
  },
};
