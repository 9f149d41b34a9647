"""A U-Net of the same layers and working scale as a thermologit model's, run by ONNX Runtime on every core.

    u_net.py build MODEL.json NETWORK.onnx
    u_net.py segment IMAGES MODEL.json NETWORK.onnx MASKS

It is for timing only, so its weights are random. The image's level is added to its scores, so that its masks are as
smooth as real ones and cost as much to write. It is one network on one channel, with no filters and no confidence.
"""

import csv
import json
import os
import sys
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def build(model_file, network_file):
    from onnx import TensorProto, helper, numpy_helper, save

    model = json.loads(model_file.read_text())
    widths = [8 * width for width in next(s for s in model["sources"] if s["name"] == "network")["widths"]]
    classes = len(model["seenClasses"])
    nodes, constants, random = [], [], np.random.default_rng(0)

    def node(operator, *inputs, **attributes):
        nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def constant(values):
        constants.append(numpy_helper.from_array(np.float32(values), f"constant{len(constants)}"))
        return constants[-1].name

    def convolve(x, inputs, outputs, size, gain=1):
        weights = gain * random.normal(size=(outputs, inputs, size, size)) / (size * inputs**0.5)
        y = node("Conv", x, constant(weights), constant(np.zeros(outputs)), pads=[size // 2] * 4)
        return node("LeakyRelu", y, alpha=0.1) if size == 3 else y

    def level(x, depth):
        width = widths[depth]
        x = convolve(x, widths[depth - 1] if depth else 1, width, 3)
        if depth > 0:
            x = convolve(x, width, width, 3)
        if depth == len(widths) - 1:
            return x
        deeper = level(node("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2]), depth + 1)
        coarse = convolve(deeper, widths[depth + 1], width, 1)
        enlarged = node("Resize", coarse, "", constant([1, 1, 2, 2]), coordinate_transformation_mode="asymmetric", nearest_mode="floor")
        return convolve(node("Add", x, enlarged), width, width, 3)

    steps = np.arange(1, classes).reshape(-1, 1, 1)
    by_level = node("Mul", node("Sub", "level", constant((steps + 1) / (classes + 1))), constant(steps))
    scores = node("Add", convolve(level("level", 0), widths[0], classes - 1, 1, gain=0.01), by_level)
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, count, "height", "width"])] for name, count in [("level", 1), (scores, classes - 1)]]
    graph = helper.make_graph(nodes, "u-net", *ends, constants)
    save(helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 19)]), network_file)


def load(network_file, pixels):
    global session, most_pixels
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, most_pixels = onnxruntime.InferenceSession(network_file, options), pixels


def segment_one(image_file, mask_file):
    """Writes the mask, and gives each class's area, mean and maximum."""
    image = Image.open(image_file).convert("L")
    zoom = min(1, (most_pixels / image.width / image.height) ** 0.5)
    size = [16 * round(zoom * side / 16) for side in image.size]
    level = np.asarray(image.resize(size, Image.BOX), dtype=np.float32) / 255
    [[scores]] = session.run(None, {"level": level[None, None]})
    planes = [np.asarray(Image.fromarray(plane).resize(image.size, Image.BILINEAR)) for plane in scores]
    mask, best = (planes[0] > 0).astype(np.uint8), np.maximum(planes[0], 0)
    for index, plane in enumerate(planes[1:], 2):
        mask[plane > best] = index
        best = np.maximum(best, plane)
    Image.fromarray(mask).save(mask_file, compress_level=1)
    regions = [np.asarray(image)[mask == index] for index in range(1, len(planes) + 1)]
    return [(image_file.name, index, part.size, part.mean(), part.max()) for index, part in enumerate(regions, 1) if part.size]


def segment(images, model_file, network_file, masks):
    masks.mkdir(parents=True, exist_ok=True)
    pixels = json.loads(model_file.read_text())["scale"]["mostPixels"]
    jobs = [(image, masks / f"{image.stem}.png") for image in sorted(images.iterdir())]
    with Pool(CORES, load, [network_file, pixels]) as pool, open(masks / "regions.csv", "w") as table:
        for rows in pool.starmap(segment_one, jobs, chunksize=8):
            csv.writer(table).writerows(rows)


if __name__ == "__main__":
    {"build": build, "segment": segment}[sys.argv[1]](*map(Path, sys.argv[2:]))
