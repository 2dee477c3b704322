"""JSON with binary arrays: a header's length, the header, then the arrays, each 8-aligned.

An array stands in the header as {"$": [type, offset, shape]}. `unpack.js` reads this.
"""

import json
import struct
from typing import Any

import numpy as np


def pack(value: Any) -> bytes:
    """Bytes pass as they are, so a packed part can be packed again without being reopened."""
    chunks: list[bytes] = []
    size = 0

    def stow(item: Any) -> Any:
        nonlocal size
        if isinstance(item, np.generic):
            return item.item()
        array = np.frombuffer(item, np.uint8) if isinstance(item, bytes) else item
        if array.dtype not in (np.float32, np.uint8, np.int16, np.uint32):
            array = array.astype(np.uint8 if array.dtype == bool else np.float64, copy=False)
        reference = {"$": [array.dtype.name, size, array.shape]}
        chunks.extend(
            (item if isinstance(item, bytes) else array.tobytes(), bytes(-array.nbytes % 8))
        )
        size += array.nbytes + -array.nbytes % 8
        return reference

    header = json.dumps(value, default=stow, separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % 8)
    return b"".join([struct.pack("<II", len(header), 0), header, *chunks])
