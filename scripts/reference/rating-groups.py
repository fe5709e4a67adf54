"""What `coursepulse stats --json` should print, by statsmodels and SciPy.

Standard input is CSV with a row for each sentence that has a topic: record_id, group (low or high) and topic.
"""
import json
import sys

import numpy as np
import pandas as pd
from scipy.stats import f_oneway
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multivariate import test_cov_oneway

rows = pd.read_csv(sys.stdin)
counts = pd.crosstab([rows["group"], rows["record_id"]], rows["topic"])
groups = [counts.loc[name] for name in ("low", "high")]
box = test_cov_oneway([group.cov().to_numpy() for group in groups], [len(group) for group in groups])
is_high = (counts.index.get_level_values("group") == "high").astype(float)
design = np.column_stack([np.ones(len(counts)), is_high])
pillai = MANOVA(counts.to_numpy(float), design).mv_test().results["x1"]["stat"].loc["Pillai's trace"]


def topic(name: str) -> dict:
    f, p = f_oneway(*(group[name] for group in groups))
    df2 = len(counts) - 2
    return {
        "topic": name,
        "means": [group[name].mean() for group in groups],
        "deviations": [group[name].std() for group in groups],
        "test": {"f": f, "df2": df2, "eta_squared": f / (f + df2), "p": p},
    }


result = {
    "reviews": {"low": len(groups[0]), "high": len(groups[1])},
    "box": {"m": box.statistic_base, "chi_square": box.statistic_chi2, "df": box.df_chi2, "p": box.pvalue_chi2},
    "pillai": dict(zip(["trace", "df1", "df2", "f", "p"], map(float, pillai))),
    "topics": [topic(name) for name in counts.columns],
}
print(json.dumps(result))
