"""Plays the card: `card.py DIR` answers an export. It knows only what docs/external.md says."""

import json
import sys
from pathlib import Path


def places(tensor):
    """Yields each element's flat index and its slice of the file."""
    size = tensor["element_bytes"]
    for block in tensor["blocks"]:
        at = block["offset"]
        for first, count in block["elements"]:
            for index in range(first, first + count):
                yield index, slice(at, at + size)
                at += size


def cast(params, piece, values):
    """Between unsigned integers."""
    values["dst"] = values["src"]


def dynamic_slice(params, piece, values):
    """Along the last of two dimensions."""
    shapes = {tensor["name"]: tensor["shape"] for tensor in piece["tensors"]}
    (rows, columns), width = shapes["base"], shapes["slice"][1]
    start = int(params["offsets"])
    values["slice"] = {row * width + i: values["base"][row * columns + (start + i) % columns]
                       for row in range(rows) for i in range(width)}


def play(root):
    for case in json.loads((root / "manifest.json").read_text())["cases"]:
        for piece in case["pieces"]:
            files, values = {}, {}
            for tensor in piece["tensors"]:
                data = files[tensor["name"]] = bytearray((root / tensor["initial"]).read_bytes())
                values[tensor["name"]] = {index: int.from_bytes(data[at], "little")
                                          for index, at in places(tensor)}
            {"cast": cast, "dynamic-slice": dynamic_slice}[case["codelet"]](case["params"], piece, values)
            for tensor in piece["tensors"]:
                data, size = files[tensor["name"]], tensor["element_bytes"]
                for index, at in places(tensor):
                    data[at] = (values[tensor["name"]][index] % 256**size).to_bytes(size, "little")
                (root / tensor["final"]).write_bytes(data)


if __name__ == "__main__":
    play(Path(sys.argv[1]))
