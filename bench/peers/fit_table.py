"""What `thermologit fit` and `predict` do, by pandas and scikit-learn at their defaults, without the statistics.

fit TABLE MODEL prints the mean log-loss; predict TABLE MODEL OUT writes the table with its predictions.
"""
import pickle
import sys

import pandas
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

task, table_path, model_path = sys.argv[1:4]
table = pandas.read_csv(table_path)
X = pandas.get_dummies(table.drop(columns="y"), drop_first=True)
if task == "fit":
    model = LogisticRegression(C=float("inf")).fit(X, table["y"])
    with open(model_path, "wb") as file:
        pickle.dump(model, file)
    print(log_loss(table["y"], model.predict_proba(X)))
else:
    with open(model_path, "rb") as file:
        model = pickle.load(file)
    table["prediction"] = model.predict(X)
    table[[f"probability_{label}" for label in model.classes_]] = model.predict_proba(X)
    table.to_csv(sys.argv[4], index=False)
