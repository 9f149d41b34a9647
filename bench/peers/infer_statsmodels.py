"""Times statsmodels from arrays in memory to standard errors, p-values and Wald intervals.

Usage: python infer_statsmodels.py FOLDER, which holds what bench/fitting/files.ts writes.
Newton's method is used: it is statsmodels' default for these models, and quicker than its GLM's IRLS.
"""
import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm

warnings.simplefilter("ignore")
folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text())
X = np.fromfile(folder / "data").reshape(task["rows"], task["columns"])
y = np.fromfile(folder / "y", np.int32)
kind = sm.Logit if y.max() == 1 else sm.MNLogit

times = []
while len(times) < 7 and sum(times) < 2:
    start = time.perf_counter()
    result = kind(y, np.column_stack([np.ones(len(y)), X])).fit(disp=False)
    errors, _, _ = result.bse, result.pvalues, result.conf_int()
    times.append(time.perf_counter() - start)
print(json.dumps({"milliseconds": 1000 * float(np.median(times)), "errors": errors.T.ravel().tolist()}))
