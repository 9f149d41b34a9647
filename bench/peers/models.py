"""Times statsmodels from arrays in memory to the slopes' standard errors.

Usage: python models.py FOLDER MODEL, with what bench/suites/models.ts writes. A fit is stopped after PATIENCE seconds.
"""
import json
import signal
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

PATIENCE = 5
warnings.simplefilter("ignore")
folder, model = Path(sys.argv[1]), sys.argv[2]
y, extra = (np.fromfile(folder / name, np.int32) for name in ("y", "extra"))
X = np.fromfile(folder / "data").reshape(len(y), -1)


def standard_errors():
    if model == "ordinal":
        return OrderedModel(y, X, distr="logit").fit(method="lbfgs", disp=False).bse[: X.shape[1]]
    if model.startswith("matched"):
        return ConditionalLogit(y, X, groups=extra).fit(disp=False).bse
    design = np.column_stack([np.ones(len(y)), X])
    if model == "trials":
        return sm.GLM(np.column_stack([y, extra - y]), design, family=sm.families.Binomial()).fit().bse[1:]
    if model == "robust":
        return sm.Logit(y, design).fit(disp=False, cov_type="HC0").bse[1:]
    # Its own correction also has the factor (n - 1)/(n - k).
    result = sm.Logit(y, design).fit(disp=False, cov_type="cluster", cov_kwds={"groups": extra})
    return result.bse[1:] * np.sqrt((len(y) - design.shape[1]) / (len(y) - 1))


def give_up(*_):
    print(json.dumps({"milliseconds": 1000 * PATIENCE}))
    sys.exit()


signal.signal(signal.SIGALRM, give_up)
times = []
while len(times) < 5 and sum(times) < 2:
    signal.alarm(PATIENCE)
    start = time.perf_counter()
    errors = standard_errors()
    times.append(time.perf_counter() - start)
signal.alarm(0)
print(json.dumps({"milliseconds": 1000 * min(times), "errors": errors.tolist()}))
