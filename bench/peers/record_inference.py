"""Records reference answers for random small tables, many of them separated or nearly so.

Usage: python bench/peers/record_inference.py COUNT SEED > test/logistic/inference/fixtures/reference.json

Separation is decided exactly, by linear programming. Fits and profiles come from plain minimisation and SciPy's
root finder, applied to the likelihood as it is written down. statsmodels confirms the ordinary binary fits.
"""
import json
import sys

import numpy as np
import scipy
import statsmodels
import statsmodels.api as sm
from scipy import linalg, optimize, stats

RISE = stats.chi2.ppf(0.95, 1)


def draw_table(random):
    rows, classes = int(random.choice([14, 25, 45])), int(random.choice([2, 2, 3]))
    kinds = [
        lambda: random.normal(size=rows).round(2),
        lambda: random.lognormal(sigma=1.5, size=rows).round(2),
        lambda: random.integers(0, 4, rows),
        lambda: random.random(rows) < 0.15,
        lambda: random.random(rows) < 0.8,
    ]
    X = np.column_stack([kinds[k]() for k in random.integers(0, 5, random.integers(1, 5))]).astype(float)
    scores = X @ random.normal(size=(X.shape[1], classes)) * random.choice([0.3, 1])
    y = np.argmax(scores - scores.mean(0) + random.gumbel(size=(rows, classes)), axis=1)
    design = sm.add_constant(X, has_constant="add")
    if len(set(y)) < classes or np.linalg.matrix_rank(design) < design.shape[1]:
        return draw_table(random)
    return X, y, classes


def margins(X, y, classes):
    """[row, class] @ coefficients is the log-odds of that class against the row's own."""
    design = sm.add_constant(X, has_constant="add")
    marks = np.eye(classes)[:, 1:]
    return np.array([[np.kron(mark - marks[own], row) for mark in marks] for row, own in zip(design, y)])


def impossible(A):
    """Which classes one direction can rule out, without favouring any wrong class."""
    flat = A.reshape(-1, A.shape[2])
    pairs, size = flat.shape
    answer = optimize.linprog(
        np.r_[np.zeros(size), -np.ones(pairs)],
        A_ub=np.c_[flat, np.eye(pairs)],
        b_ub=np.zeros(pairs),
        bounds=[(None, None)] * size + [(0, 1)] * pairs,
    )
    return answer.x[size:].reshape(A.shape[:2]) > 0.5


def likelihood(A, ruled_out, beta):
    """The negative log-likelihood, its gradient and its Hessian."""
    scores = np.where(ruled_out, -np.inf, A @ beta)
    totals = np.logaddexp.reduce(scores, axis=1)
    p = np.exp(scores - totals[:, None])
    means = np.einsum("ik,ikj->ij", p, A)
    centred = A - means[:, None]
    return totals.sum(), means.sum(0), np.einsum("ik,ikj,ikl->jl", p, centred, centred)


def least(A, ruled_out, firth, start, basis):
    """The minimum over start + basis @ u: by damped Newton steps, or by BFGS with Firth's penalty."""

    def value(beta):
        loss, _, hessian = likelihood(A, ruled_out, beta)
        return loss - np.linalg.slogdet(hessian)[1] / 2 if firth else loss

    if firth:
        answer = optimize.minimize(lambda u: value(start + basis @ u), np.zeros(basis.shape[1]), jac="3-point")
        return start + basis @ answer.x, answer.fun
    for _ in range(500):
        loss, gradient, hessian = likelihood(A, ruled_out, start)
        damped = basis.T @ hessian @ basis + 1e-12 * np.eye(basis.shape[1])
        step = basis @ np.linalg.solve(damped, basis.T @ gradient)
        if step @ gradient < 1e-13:
            return start - step, loss
        while value(start - step) > loss + 1e-14:
            step /= 2
        start = start - step
    return start, loss


def record(X, y, classes, firth):
    A = margins(X, y, classes)
    ruled_out = np.zeros(A.shape[:2], bool) if firth else impossible(A)
    size = A.shape[2]
    flat = linalg.null_space(A[~ruled_out], rcond=1e-10)
    basis = linalg.null_space(flat.T) if flat.size else np.eye(size)
    beta, minimum = least(A, ruled_out, firth, np.zeros(size), basis)
    loss, _, hessian = likelihood(A, ruled_out, beta)
    errors = np.sqrt(np.abs(np.diag(basis @ np.linalg.inv(basis.T @ hessian @ basis) @ basis.T)))
    if classes == 2 and not firth and not flat.size:
        peer = sm.GLM(y, sm.add_constant(X), sm.families.Binomial()).fit(tol=1e-13)
        np.testing.assert_allclose([beta, errors], [peer.params, peer.bse], rtol=1e-3, atol=1e-6)

    def end(j, side):
        others = basis @ linalg.null_space(basis[j : j + 1])
        latest = [beta]

        def excess(t):
            start = latest[0] + np.eye(size)[j] * (beta[j] + side * t - latest[0][j])
            latest[0], value = least(A, ruled_out, firth, start, others)
            return 2 * (value - minimum) - RISE

        low, high = 0, errors[j] / 2
        while excess(high) < 0:
            low, high = high, 1.5 * high
        return beta[j] + side * optimize.brentq(excess, low, high, xtol=1e-6 * errors[j])

    def term(j):
        is_finite = np.abs(flat[j]).sum() < 1e-8
        return [float(f"{v:.9g}") for v in (beta[j], errors[j], end(j, -1), end(j, 1))] if is_finite else None

    terms = [term(j) for j in range(size)]
    return {"X": X.tolist(), "y": y.tolist(), "firth": firth, "deviance": 2 * loss, "terms": terms}


count, seed = map(int, sys.argv[1:])
random = np.random.default_rng(seed)
tables = [draw_table(random) for _ in range(count)]
cases = [record(*table, firth=table[2] == 2 and number % 4 == 0) for number, table in enumerate(tables)]
source = f"SciPy {scipy.__version__}, statsmodels {statsmodels.__version__}: record_inference.py {count} {seed}"
print(f'{{"source": "{source}",\n"term": "estimate, standard error, 95% profile interval; null if infinite",')
print('"cases": [\n' + ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases) + "\n]}")
