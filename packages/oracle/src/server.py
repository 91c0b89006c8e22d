"""Calls Python functions for the tests and the benchmark: a JSON request per line in, a reply per line out."""

import base64
import json
import sys
import warnings

import numpy as np

warnings.simplefilter("ignore")
np.seterr(all="ignore")
namespace = {"np": np}


def decode_array(value, stand_ins):
    dtype, shape = value["dtype"], value["shape"]
    if dtype == "string":
        return np.array(value["items"], dtype=np.dtypes.StringDType()).reshape(shape)
    if dtype == "bytes":
        items = np.empty(len(value["items"]), dtype=object)
        items[:] = [bytes(item) for item in value["items"]]
        return items.reshape(shape)
    data = bytearray(base64.b64decode(value["data"]))
    if dtype == "bfloat16":
        wide = (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32)
        return wide.astype(stand_ins.get(dtype, "float32")).reshape(shape)
    # A copy, so that NumPy's own allocator places it.
    return np.frombuffer(data, dtype).reshape(shape).astype(stand_ins.get(dtype, dtype))


def decode(value, stand_ins):
    """`stand_ins` maps an array's dtype to the one it is given in. NumPy has no bfloat16, so that defaults to float32."""
    if isinstance(value, list):
        return tuple(decode(item, stand_ins) for item in value)
    if not isinstance(value, dict):
        return value
    if "python" in value:
        names = {name: decode(item, stand_ins) for name, item in value.get("names", {}).items()}
        return eval(value["python"], {**namespace, **names})
    if "fields" in value:
        return {name: decode(item, stand_ins) for name, item in value["fields"].items()}
    return decode_array(value, stand_ins)


def encode(value):
    if isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value)
        if array.dtype.kind in "TU":
            return {"dtype": "string", "shape": array.shape, "items": array.ravel().tolist()}
        if array.dtype.kind == "O":
            return {"dtype": "bytes", "shape": array.shape, "items": [list(item) for item in array.ravel()]}
        return {"dtype": array.dtype.name, "shape": array.shape, "data": base64.b64encode(array.tobytes()).decode()}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {"fields": {name: encode(item) for name, item in value.items()}}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    return value.name if isinstance(value, np.dtype) else value


def answer(request):
    if "setup" in request:
        exec(request["setup"], namespace)
        return None
    # Mistakes in the request itself must not pass for NumPy refusing the call.
    function = eval(request["function"], namespace)
    arguments = decode(request["arguments"], request["standIns"])
    options = decode(request["options"], request["standIns"])
    try:
        result = function(*arguments, **options)
    except (TypeError, ValueError, IndexError, ArithmeticError) as error:
        return {"refusal": f"{type(error).__name__}: {error}"}
    return {"value": encode(result)}


for line in sys.stdin:
    try:
        reply = json.dumps(answer(json.loads(line)), allow_nan=False)
    except Exception as error:
        reply = json.dumps({"failure": f"{type(error).__name__}: {error}"})
    print(reply, flush=True)
