"""Measures the polygons of a GeoJSON file on a GeoTIFF, and writes a CSV file of them.

Usage: zonal.py rasterstats|exactextract all|mean MAP POLYGONS OUT
`all` asks for the statistics of our table that the peer has. Prints the seconds that the work took, without imports.
"""
import csv
import json
import sys
import time

import rasterio

peer, wanted, image, polygons, out = sys.argv[1:]
PERCENTS = [5, 25, 75, 95]

if peer == "rasterstats":
    from rasterstats import zonal_stats

    def measure(features):
        names = ["mean", "count", "median", "std", "min", "max", *(f"percentile_{p}" for p in PERCENTS)]
        return zonal_stats(features, image, stats=names if wanted == "all" else names[:1])

else:
    from exactextract import exact_extract

    def measure(features):
        names = ["mean", "count", "median", "stdev", "min", "max", *(f"quantile(q={p / 100})" for p in PERCENTS)]
        with rasterio.open(image) as raster:
            results = exact_extract(raster, features, names if wanted == "all" else names[:1])
        return [result["properties"] for result in results]


start = time.perf_counter()
with open(polygons) as file:
    rows = measure(json.load(file)["features"])
with open(out, "w", newline="") as file:
    writer = csv.DictWriter(file, rows[0].keys())
    writer.writeheader()
    writer.writerows(rows)
print(time.perf_counter() - start)
