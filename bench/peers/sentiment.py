"""The papers' vote of a linear SVC, a decision tree, a random forest, AdaBoost and logistic regression in scikit-learn.

    sentiment.py train MODEL FILE FEATURES   FEATURES holds the lemmas and the terms of coursepulse's own vote
    sentiment.py label MODEL FILE
"""
import json
import multiprocessing
import pickle
import re
import sys

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from common import CORES, emit, read

TOKEN = re.compile(r"\w+|[!?.,;]")
NEGATIONS = set("not no never nothing none nobody neither nor without hardly barely".split())
CLAUSE_ENDS = set("! ? . , ; but however though although".split())


def terms_of(text, lemmas):
    """Lemmas, with the three after a negation marked."""
    terms, reach = [], 0
    for token in TOKEN.findall(text.lower().replace("n't", " not")):
        lemma = lemmas.get(token, token)
        reach = 0 if token in CLAUSE_ENDS else reach
        terms.append("~" + lemma if reach > 0 and lemma not in NEGATIONS else lemma)
        reach = 3 if lemma in NEGATIONS else reach - 1
    return terms


def train(path, rows, features):
    from imblearn.over_sampling import SMOTE

    lemmas = dict(features["lemmas"])
    rows = rows[rows.sentiment != "mixed"]
    vectoriser = TfidfVectorizer(analyzer=list, vocabulary=features["terms"], sublinear_tf=True, dtype=np.float32)
    classes, labels = np.unique(rows.sentiment.to_numpy(str), return_inverse=True)
    x, y = SMOTE(random_state=1).fit_resample(vectoriser.fit_transform(terms_of(text, lemmas) for text in rows.text), labels)
    members = [LinearSVC(), DecisionTreeClassifier(), RandomForestClassifier(n_jobs=CORES), AdaBoostClassifier(), LogisticRegression()]
    for member in members:
        member.set_params(random_state=1).fit(x, y)
    members[2].n_jobs = 1
    with open(path, "wb") as file:
        pickle.dump((lemmas, vectoriser, classes, members), file)


class Vote:
    def __init__(self, path):
        with open(path, "rb") as file:
            self.lemmas, self.vectoriser, self.classes, self.members = pickle.load(file)

    def label(self, texts):
        x = self.vectoriser.transform(terms_of(text, self.lemmas) for text in texts)
        votes = sum(np.eye(len(self.classes))[member.predict(x)] for member in self.members)
        return self.classes[votes.argmax(1)].tolist()


def label_part(texts):
    return vote.label(texts)


if __name__ == "__main__":
    verb, model, file, *features = sys.argv[1:]
    if verb == "train":
        with open(features[0]) as source:
            train(model, read(file), json.load(source))
    else:
        vote, texts = Vote(model), read(file).text.tolist()
        size = -(-len(texts) // CORES)
        with multiprocessing.get_context("fork").Pool(CORES) as pool:
            for labels in pool.map(label_part, [texts[at : at + size] for at in range(0, len(texts), size)]):
                emit("sentiment", labels)
