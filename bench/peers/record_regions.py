"""Records test/regions/fixtures/numpy.json: what NumPy, SciPy and GDAL say of one seeded frame and mask."""

import json
import math
from pathlib import Path

import numpy as np
import rasterio
import scipy
import skimage
from rasterio.features import rasterize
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


def polygon(*rings):
    return {"type": "Polygon", "coordinates": [[*ring, ring[0]] for ring in rings]}


def burnt(geometry):
    return rasterize([(geometry, 1)], frame.shape).astype(bool)


# They overlap, leave the frame, and have pixel centres exactly on their edges.
geometries = {
    "panel": polygon([[2, 3], [40, 3], [40, 30], [2, 30]]),
    "fuse": polygon([[10.3, 8.2], [22.6, 6.9], [25.1, 19.7], [12.4, 24.8]]),
    "ring": polygon([[20, -5], [60, 10], [30, 40]], [[30, 10], [38, 12], [32, 20]]),
    "wedge": polygon([[4, 4], [24, 24], [4, 34]]),
    "pair": {
        "type": "MultiPolygon",
        "coordinates": [polygon([[x, 5], [x + 9, 7], [x + 3, 16]])["coordinates"] for x in (1, 30)],
    },
    "spot": {"type": "Point", "coordinates": [17.8, 11.2]},
}
rows, columns = np.indices(frame.shape) + 0.5
line = skimage.draw.line(30, 3, 8, 43)
kept = frame.astype(np.float32)
drawn = {
    "geojson": {
        "type": "FeatureCollection",
        "features": [
            {"type": "Feature", "properties": {"name": name}, "geometry": geometry}
            for name, geometry in geometries.items()
        ],
    },
    "whole": [describe(burnt(geometry)) for geometry in geometries.values()],
    "above30": [describe(burnt(geometry) & (kept > 30)) for geometry in list(geometries.values())[:5]],
    "frameBetween29And31": describe((kept > 29) & (kept < 31)),
    "ellipse": describe(((columns - 20.2) / 14.1) ** 2 + ((rows - 17.4) / 9.3) ** 2 < 1),
    "profile": [None if np.isnan(value) else value for value in frame[line]],
}

numbered, count = ndimage.label(mask == 1, SQUARE)
speckle = random.random((24, 32)) < 0.52
record = {
    "source": f"NumPy {np.__version__}, SciPy {scipy.__version__}, scikit-image {skimage.__version__} "
    f"and GDAL {rasterio.__gdal_version__}, by bench/peers/record_regions.py",
    "options": {"percentiles": PERCENTILES, "hottestPercent": 5},
    "hundredths": [None if np.isnan(value) else int(value) for value in hundredths.flat],
    "mask": as_rows(mask),
    "whole": [describe(mask == index) for index in (1, 2)],
    "shavedByTwo": [describe(mask == index, 2) for index in (1, 2)],
    "parts": sorted((describe(numbered == n + 1) for n in range(count)), key=lambda part: part["centroid"]["x"]),
    "drawn": drawn,
    "speckle": {
        "mask": as_rows(speckle),
        "sizes4": np.bincount(ndimage.label(speckle)[0].flat)[1:].tolist(),
        "sizes8": np.bincount(ndimage.label(speckle, SQUARE)[0].flat)[1:].tolist(),
        "filled": as_rows(ndimage.binary_fill_holes(speckle)),
    },
}
(Path(__file__).parents[2] / "test/regions/fixtures/numpy.json").write_text(json.dumps(record) + "\n")
