"""Prints, as JSON, scikit-learn's predictions for the rows that scikit-learn.ts passes in."""
import json
import sys

from scipy.sparse import csr_matrix
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

given = json.load(sys.stdin)


def matrix(samples):
    places = [(row, index) for row, sample in enumerate(samples) for index in sample["indices"]]
    values = [value for sample in samples for value in sample["values"]]
    return csr_matrix((values, tuple(zip(*places))), shape=(len(samples), given["features"]))


CLASSIFIERS = {
    "lr": lambda seed: LogisticRegression(max_iter=1000),
    "svc": lambda seed: LinearSVC(random_state=seed),
    "mnb": lambda seed: MultinomialNB(),
    "gnb": lambda seed: GaussianNB(),
    "knn": lambda seed: KNeighborsClassifier(),
    "dt": lambda seed: DecisionTreeClassifier(random_state=seed),
    "rf": lambda seed: RandomForestClassifier(random_state=seed),
    "adaboost": lambda seed: AdaBoostClassifier(random_state=seed),
    "mlp": lambda seed: MLPClassifier(random_state=seed),
}
train, test = matrix(given["train"]), matrix(given["test"])
labels = [sample["label"] for sample in given["train"]]


def predict(name, seed):
    form = (lambda rows: rows.toarray()) if name == "gnb" else (lambda rows: rows)
    return CLASSIFIERS[name](seed).fit(form(train), labels).predict(form(test)).tolist()


print(json.dumps({name: [predict(name, seed) for seed in seeds] for name, seeds in given["seeds"].items()}, separators=(",", ":")))
