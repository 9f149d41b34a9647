"""Times scikit-learn and glum on a task saved by bench/fitting/files.ts, and prints the results as JSON.

Usage: fitting.py FOLDER SECONDS. Each peer runs in a process of its own, at the loosest tolerance that brings it
within GAP of the optimum. It is stopped when one fit outlasts SECONDS, or is clearly slower than the best so far.
"""

import json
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


def race(peer, optimum, pipe):
    """Sends None after every run, as a sign of life, and at last the result."""

    def timed(work):
        start = time.perf_counter()
        result = work()
        pipe.send(None)
        return time.perf_counter() - start, result

    def suffices(tolerance):
        seconds[tolerance], model = timed(lambda: estimator(peer, tolerance).fit(X, y))
        return objective(model.coef_, model.intercept_) <= optimum * (1 + GAP)

    seconds, tolerance = {}, 1e-3
    if task["job"] == "predict":
        model = estimator(peer, tolerance).fit(X[:1000], y[:1000])
        times = [timed(lambda: model.predict_proba(X))[0] for _ in range(7)]
    else:
        while not suffices(tolerance):
            tolerance /= 10
            if tolerance < 1e-15:
                return pipe.send({})
        while tolerance < 1 and suffices(tolerance * 10**0.5):
            tolerance *= 10**0.5
        if task["job"] == "cross-validate":
            times = [timed(lambda: cross_validator(peer, tolerance).fit(X, y))[0]]
        else:
            repeats = min(20, int(1 / seconds[tolerance]))
            again = [timed(lambda: estimator(peer, tolerance).fit(X, y))[0] for _ in range(repeats)]
            times = [seconds[tolerance], *again]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    pipe.send({"peer": peer, "milliseconds": 1000 * statistics.median_low(times), "tolerance": tolerance, "peakBytes": peak})


def in_child(work, patience):
    """The first thing but None that `work` sends, unless it is silent for too long."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def in_own_group():
        # The workers of a cross-validation must end with it.
        os.setpgrp()
        work(sender)

    child = context.Process(target=in_own_group)
    child.start()
    sender.close()
    message = None
    while message is None and receiver.poll(patience):
        message = receiver.recv()
    os.killpg(child.pid, signal.SIGKILL)
    child.join()
    return message


def main():
    # The objective is computed here, by other code than ours. If a peer gets lower, it passes all the same.
    reached, optimum = in_child(lambda pipe: pipe.send([objective(**ours[key]) for key in ("model", "optimum")]), 60)
    limit, fastest = float(sys.argv[2]), None
    for peer in applicable_peers():
        result = in_child(lambda pipe: race(peer, optimum, pipe), limit + 0.5)
        if result and (not fastest or result["milliseconds"] < fastest["milliseconds"]):
            fastest, limit = result, min(limit, 1.2 * result["milliseconds"] / 1000)
    print(json.dumps({"gap": reached / optimum - 1, "fastest": fastest}))


main()
