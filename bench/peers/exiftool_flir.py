"""FLIR JPEGs to degrees the usual way: one ExifTool process for the whole folder, then NumPy.

Prints the seconds taken, without Python's own start-up, and as a check the mean of the images' last pixels.
"""

import base64
import io
import json
import subprocess
import sys
import time

import numpy as np
from PIL import Image

TAGS = """RawThermalImage Emissivity ObjectDistance ReflectedApparentTemperature AtmosphericTemperature
IRWindowTemperature IRWindowTransmission RelativeHumidity PlanckR1 PlanckR2 PlanckB PlanckF PlanckO
AtmosphericTransAlpha1 AtmosphericTransAlpha2 AtmosphericTransBeta1 AtmosphericTransBeta2 AtmosphericTransX
CameraTemperatureMinClip CameraTemperatureMaxClip""".split()


def read_counts(text):
    image = Image.open(io.BytesIO(base64.b64decode(text.removeprefix("base64:"))))
    counts = np.asarray(image, dtype=np.uint16)
    return counts.byteswap() if image.format == "PNG" else counts


def to_celsius(counts, tags):
    e, d, reflected, t, window, w, h, r1, r2, b, f, o, a1, a2, b1, b2, x, low, high = (
        float(tags[name]) for name in TAGS[1:]
    )

    def signal(celsius):
        return r1 / (r2 * (np.exp(b / (celsius + 273.15)) - f)) - o

    vapour = h * np.exp(1.5587 + 0.06939 * t - 0.00027816 * t**2 + 0.00000068455 * t**3)
    air = x * np.exp(-np.sqrt(d) * (a1 + b1 * np.sqrt(vapour)))
    air += (1 - x) * np.exp(-np.sqrt(d) * (a2 + b2 * np.sqrt(vapour)))
    added = (1 - w) * signal(window) + w * (1 - air) * signal(t) + w * air * (1 - e) * signal(reflected)
    gain = w * air * e
    own = counts * np.float32(1 / gain) + np.float32(o - added / gain)
    return np.clip(b / np.log(r1 / r2 / own + f) - 273.15, low, high)


start = time.perf_counter()
command = ["exiftool", "-q", "-q", "-json", "-n", "-b", "-fast2", *(f"-FLIR:{tag}" for tag in TAGS), sys.argv[1]]
files = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
lasts = [float(to_celsius(read_counts(tags["RawThermalImage"]), tags)[-1, -1]) for tags in files]
print(json.dumps({"seconds": time.perf_counter() - start, "mean": sum(lasts) / len(lasts)}))
