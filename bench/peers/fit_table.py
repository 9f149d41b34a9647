"""What `thermologit fit` and `predict` do, by pandas or Polars with scikit-learn at their defaults, without the statistics.

LIBRARY fit TABLE MODEL prints the mean log-loss; LIBRARY predict TABLE MODEL OUT writes the table with its predictions.
"""
import pickle
import sys

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

library, task, table_path, model_path = sys.argv[1:5]
if library == "pandas":
    import pandas

    table = pandas.read_csv(table_path)
    X = pandas.get_dummies(table.drop(columns="y"), drop_first=True)
else:
    import polars

    table = polars.read_csv(table_path)
    X = table.drop("y")
    words = [name for name, kind in X.schema.items() if kind == polars.String]
    X = (X.to_dummies(words, drop_first=True) if words else X).to_numpy(order="c")
y = table["y"].to_numpy()

if task == "fit":
    model = LogisticRegression(C=float("inf")).fit(X, y)
    with open(model_path, "wb") as file:
        pickle.dump(model, file)
    print(log_loss(y, model.predict_proba(X)))
else:
    with open(model_path, "rb") as file:
        model = pickle.load(file)
    probabilities = model.predict_proba(X)
    added = {"prediction": model.classes_[probabilities.argmax(axis=1)]}
    added.update({f"probability_{label}": probabilities[:, k] for k, label in enumerate(model.classes_)})
    if library == "pandas":
        table.assign(**added).to_csv(sys.argv[5], index=False)
    else:
        table.hstack(polars.DataFrame(added)).write_csv(sys.argv[5])
