"""Times scikit-learn and glum on a task saved by bench/fitting/files.ts, and prints the results as JSON.

Usage: fitting.py FOLDER SECONDS. Each peer runs in a process of its own, at the loosest tolerance that brings it
within GAP of the optimum. It is stopped when one fit outlasts SECONDS or the best so far, or when the search for
that tolerance outlasts several such fits. Its time is then a lower bound: that of its longest fit that fell short.
"""

import json
import math
import multiprocessing
import os
import resource
import signal
import statistics
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from glum import GeneralizedLinearRegressor, GeneralizedLinearRegressorCV
from scipy.sparse import csr_matrix
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import PredefinedSplit

GAP = 1e-7
LARGEST_HESSIAN = 3000
# Tolerances are 10 ** (-level / 2), from 1e-3 to 1e-15.
FIRST_LEVEL, LAST_LEVEL = 6, 30
SEARCH_IN_FITS = 2.5
# For a process to start, and to load what its first fit needs.
GRACE_SECONDS = 0.3
warnings.simplefilter("ignore")

folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text())
ours = json.loads((folder / "ours.json").read_text())
rows, columns, l1, l2 = (task[key] for key in ("rows", "columns", "l1", "l2"))
y = np.fromfile(folder / "y", np.int32)
X = np.fromfile(folder / "data")
if task["isSparse"]:
    X = csr_matrix((X, *(np.fromfile(folder / name, np.int32) for name in ("indices", "indptr"))), (rows, columns))
else:
    X = X.reshape(rows, columns)
classes = int(y.max()) + 1


def objective(coefficients, intercepts):
    w = np.atleast_2d(coefficients)
    scores = X @ w.T + np.asarray(intercepts)
    if classes == 2:
        loss = np.logaddexp(0, (1 - 2 * y) * scores[:, 0])
    else:
        loss = logsumexp(scores - scores[np.arange(rows), y][:, None], axis=1)
    return loss.mean() + l2 / 2 * np.sum(w**2) + l1 * np.abs(w).sum()


def settings(peer, tolerance):
    if peer == "glum":
        return {"family": "binomial", "l1_ratio": l1 / (l1 + l2), "gradient_tol": tolerance, "max_iter": 1000}
    # liblinear penalises the intercept, which a large scaling makes negligible.
    return {"solver": peer, "tol": tolerance, "max_iter": 100_000, "intercept_scaling": 100}


def estimator(peer, tolerance):
    if peer == "glum":
        return GeneralizedLinearRegressor(alpha=l1 + l2, **settings(peer, tolerance))
    return LogisticRegression(C=1 / (rows * (l1 + l2)), l1_ratio=l1 / (l1 + l2), **settings(peer, tolerance))


def cross_validator(peer, tolerance):
    """The same L1 strengths and the same folds as ours."""
    strengths, folds = np.array(ours["strengths"]), PredefinedSplit(ours["foldOfRow"])
    if peer == "glum":
        return GeneralizedLinearRegressorCV(alphas=strengths, cv=folds, n_jobs=-1, **settings(peer, tolerance))
    costs = 1 / (strengths * rows * (1 - 1 / folds.get_n_splits()))
    shared = {"cv": folds, "n_jobs": -1, "scoring": "neg_log_loss", **settings(peer, tolerance)}
    return LogisticRegressionCV(Cs=costs, l1_ratios=(1,), **shared)


def applicable_peers():
    if task["job"] == "predict":
        return ["lbfgs"]
    peers = ["glum", "liblinear", "saga"] if l1 else ["newton-cholesky", "lbfgs", "newton-cg", "glum", "liblinear", "saga"]
    if classes > 2:
        peers = [peer for peer in peers if peer not in ("glum", "liblinear")]
    if columns * (classes if classes > 2 else 1) > LARGEST_HESSIAN:
        peers = [peer for peer in peers if peer not in ("glum", "newton-cholesky")]
    return peers


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def loosest_level(gap_at):
    """The least level at which the gap is small enough, or None. Most fits that it asks for fall short, and are quick."""
    short, level = 0, FIRST_LEVEL
    while (gap := gap_at(level)) > GAP:
        if level == LAST_LEVEL:
            return None
        # Near the optimum the gap goes with the tolerance squared, so a level gains about one digit.
        short, level = level, min(level + max(1, int(math.log10(gap / GAP))), LAST_LEVEL)
    while level - 1 > short and gap_at(level - 1) <= GAP:
        level -= 1
    return level


def race(peer, optimum, limit, send):
    """Sends what is known after every fit: `seconds`, and whether that is only a lower bound. If nothing, `limit` is one."""
    deadline = time.perf_counter() + SEARCH_IN_FITS * limit + 2
    seconds, short = {}, [0]

    def fit_at(level, make=estimator):
        return timed(lambda: make(peer, 10 ** (-level / 2)).fit(X, y))

    def gap_at(level):
        # A peer's first fit in a process also loads code, and so proves nothing if it is short.
        is_first = not seconds
        seconds[level], model = fit_at(level)
        send({})
        gap = np.nan_to_num(objective(model.coef_, model.intercept_) / optimum - 1, nan=1, posinf=1)
        if gap <= GAP:
            if task["job"] == "fit":
                report([seconds[level]])
            return gap
        short.append(seconds[level] - GRACE_SECONDS * is_first)
        if max(short) > limit or time.perf_counter() > deadline:
            if len(short) > len(seconds):  # No fit has sufficed.
                send({"seconds": max(short), "isBound": True})
            sys.exit()
        return gap

    def report(times):
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        send({"seconds": statistics.median_low(times), "isBound": False, "peakBytes": peak})

    if task["job"] == "predict":
        model = estimator(peer, 1e-3).fit(X[:1000], y[:1000])
        return report([timed(lambda: model.predict_proba(X))[0] for _ in range(7)])
    level = loosest_level(gap_at)
    if level is None:
        return
    if task["job"] == "cross-validate":
        report([fit_at(level, cross_validator)[0]])
    else:
        times = [seconds[level]]
        while sum(times) < 0.4 and len(times) < 21:
            times.append(fit_at(level)[0])
            report(times)


def in_child(work, patience):
    """All that `work` sends, merged, until it ends or is silent for too long."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def in_own_group():
        # The workers of a cross-validation must end with it.
        os.setpgrp()
        try:
            work(sender.send)
        except SystemExit:
            pass
        except Exception as error:
            sender.send({"error": repr(error)})
        sender.send(None)

    child = context.Process(target=in_own_group)
    child.start()
    sender.close()
    known = {}
    while receiver.poll(patience) and (message := receiver.recv()) is not None:
        known.update(message)
    os.killpg(child.pid, signal.SIGKILL)
    child.join()
    return known


def main():
    # The objective is computed here, by other code than ours. If a peer gets lower, it passes all the same.
    values = in_child(lambda send: send({key: objective(**ours[key]) for key in ("model", "optimum")}), 60)
    limit, results = float(sys.argv[2]), []
    for peer in applicable_peers():
        known = in_child(lambda send: race(peer, values["optimum"], limit, send), limit + GRACE_SECONDS)
        results.append({"peer": peer, "seconds": limit, "isBound": True, **known})
        # No peer that is slower than this one can change the ratio.
        limit = min(limit, 1.1 * results[-1]["seconds"])
    fastest = min(results, key=lambda result: result["seconds"])
    errors = [f"{result['peer']}: {result['error']}" for result in results if "error" in result]
    print(json.dumps({"gap": values["model"] / values["optimum"] - 1, "errors": errors, **fastest}))


main()
