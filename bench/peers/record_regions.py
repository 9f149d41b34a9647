"""Records test/regions/fixtures/numpy.json: what NumPy and SciPy say of one seeded frame and mask."""

import json
import math
from pathlib import Path

import numpy as np
import scipy
from scipy import ndimage

PERCENTILES = [0, 2.5, 25, 75, 99, 100]
SQUARE = np.ones((3, 3))

random = np.random.default_rng(5)
field = ndimage.gaussian_filter(random.normal(size=(36, 48)), 2.2)
hundredths = np.round(3000 + 3000 * field + random.normal(0, 40, field.shape))
hundredths[random.random(field.shape) < 0.02] = np.nan
frame = (hundredths / 100).astype(np.float32).astype(np.float64)
mask = np.select([field > 0.04, field < -0.08], [1, 2], 0)


def describe(area, shave=0):
    core = ndimage.binary_erosion(area, SQUARE, shave, border_value=1) if shave else area
    values = frame[core & ~np.isnan(frame)]
    rows, columns = ndimage.find_objects(area.astype(int))[0]
    centre = ndimage.center_of_mass(area)
    hottest = np.unravel_index(np.nanargmax(np.where(core, frame, np.nan)), frame.shape)
    return {
        "pixels": values.size,
        "leftOut": int(core.sum()) - values.size,
        "shaved": int(area.sum() - core.sum()),
        **{name: float(getattr(np, name)(values)) for name in ["mean", "median", "min", "max"]},
        "sd": float(np.std(values)),
        "percentiles": np.percentile(values, PERCENTILES).tolist(),
        "hottestMean": float(np.sort(values)[-math.ceil(values.size * 5 / 100) :].mean()),
        "hottest": {"x": int(hottest[1]), "y": int(hottest[0])},
        "centroid": {"x": centre[1], "y": centre[0]},
        "box": {
            "x": columns.start,
            "y": rows.start,
            "width": columns.stop - columns.start,
            "height": rows.stop - rows.start,
        },
    }


def as_rows(image):
    return ["".join(map(str, row)) for row in image.astype(int)]


numbered, count = ndimage.label(mask == 1, SQUARE)
speckle = random.random((24, 32)) < 0.52
record = {
    "source": f"NumPy {np.__version__} and SciPy {scipy.__version__}, by bench/peers/record_regions.py",
    "options": {"percentiles": PERCENTILES, "hottestPercent": 5},
    "hundredths": [None if np.isnan(value) else int(value) for value in hundredths.flat],
    "mask": as_rows(mask),
    "whole": [describe(mask == index) for index in (1, 2)],
    "shavedByTwo": [describe(mask == index, 2) for index in (1, 2)],
    "parts": sorted((describe(numbered == n + 1) for n in range(count)), key=lambda part: part["centroid"]["x"]),
    "speckle": {
        "mask": as_rows(speckle),
        "sizes4": np.bincount(ndimage.label(speckle)[0].flat)[1:].tolist(),
        "sizes8": np.bincount(ndimage.label(speckle, SQUARE)[0].flat)[1:].tolist(),
        "filled": as_rows(ndimage.binary_fill_holes(speckle)),
    },
}
(Path(__file__).parents[2] / "test/regions/fixtures/numpy.json").write_text(json.dumps(record) + "\n")
