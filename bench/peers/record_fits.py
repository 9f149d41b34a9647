"""Records what scikit-learn and glum make of small problems: record_fits.py > test/logistic/fixtures/peer-fits.json"""

import json

import glum
import numpy as np
import sklearn
from glum import GeneralizedLinearRegressor
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

random = np.random.default_rng(5)


def problem(rows, columns, classes, density=1.0):
    kept = random.random((rows, columns)) < density
    X = ((random.normal(size=(rows, columns)) + random.normal(size=(rows, 1)) + 0.5) * kept).round(2)
    scores = X @ random.normal(size=(columns, classes)) / np.sqrt(columns * density)
    return X, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


problems = {"binary": problem(80, 6, 2), "softmax": problem(90, 5, 3), "wide": problem(60, 2600, 2, 0.003)}
weights = random.integers(1, 5, 80).tolist()
offsets = random.normal(size=80).round(2).tolist()


def record(name, tool, **options):
    X, y = problems[name]
    l1, l2, row_weights = options.get("l1", 0), options.get("l2", 0), options.get("weights")
    if tool == "glum":
        model = GeneralizedLinearRegressor(family="binomial", alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), gradient_tol=1e-11)
        model.fit(X, y, sample_weight=row_weights, offset=options.get("offsets"))
    else:
        total = sum(row_weights) if row_weights else len(y)
        model = LogisticRegression(
            C=1 / (total * (l1 + l2)),
            l1_ratio=l1 / (l1 + l2),
            solver="saga" if l1 else "newton-cg",
            class_weight=options.get("classWeights"),
            tol=1e-12,
            max_iter=1_000_000,
            random_state=0,
        )
        model.fit(X, y, sample_weight=row_weights)
    intercepts = np.atleast_1d(model.intercept_)
    return {
        "problem": name,
        "options": options,
        "call": " ".join(repr(model).split()),
        "coefficients": [[round(w, 9) or 0 for w in row] for row in np.atleast_2d(model.coef_).tolist()],
        "intercepts": (intercepts - (intercepts.mean() if len(intercepts) > 1 else 0)).round(9).tolist(),
    }


def stored(X, y):
    parts = {key: getattr(csr_matrix(X), key).tolist() for key in ("data", "indices", "indptr")}
    return {"rows": X.shape[0], "columns": X.shape[1], **parts, "y": y.tolist()}


fits = [
    record("binary", "sklearn", l2=0.05),
    record("binary", "sklearn", l2=0.01, weights=weights),
    record("binary", "sklearn", l2=0.01, classWeights="balanced"),
    record("binary", "glum", l1=0.04),
    record("binary", "glum", l1=0.03, l2=0.02, weights=weights, offsets=offsets),
    record("softmax", "sklearn", l2=0.02),
    record("softmax", "sklearn", l1=0.02, l2=0.01),
    record("softmax", "sklearn", l1=0.03),
    record("wide", "sklearn", l2=0.01),
    record("wide", "glum", l1=0.01, l2=0.005),
]
versions = {"scikit-learn": sklearn.__version__, "glum": glum.__version__}
recorded = {"versions": versions, "problems": {name: stored(*data) for name, data in problems.items()}, "fits": fits}
print(json.dumps(recorded, separators=(",", ":")))
