"""How often noise is accepted on the Ames house prices, by our accepter and by Ballet's GFSSF.

Both get the same `ballet.Feature` objects through Ballet's own interface, with three real features
accepted already. Run it where `ballet` is installed. GFSSF takes about 4 s a trial on all rows.
"""

import argparse
import logging
import runpy
import warnings
from collections import defaultdict
from pathlib import Path

import ballet
import numpy as np
from ballet.validation.feature_acceptance.validator import GFSSFAccepter
from sklearn.preprocessing import TargetEncoder
from tabulate import tabulate
from tqdm import tqdm

from metafeatures.validation.ballet import AlphaInvestingAccepter

AMES = runpy.run_path(str(Path(__file__).parents[1] / "examples/ames/replay.py"))
ACCEPTED = ("Gr Liv Area", "Overall Qual", "Year Built")
NOISE = {
    "Gaussian": lambda rng, n: rng.normal(size=n),
    "log-normal": lambda rng, n: rng.lognormal(size=n),
    "counts": lambda rng, n: rng.poisson(3, size=n),
    "rare flag": lambda rng, n: (rng.random(n) < 0.05).astype(int),
}
ACCEPTERS = {"ours": AlphaInvestingAccepter, "GFSSF": GFSSFAccepter}


class Encoder(TargetEncoder):
    """Ballet refuses a transformer whose `fit` has no default for `y`."""

    def fit(self, X, y=None):
        return super().fit(X, y)


def trials(X, n_noise, n_identifiers):
    """Yield each candidate's kind, its table and the feature."""
    rng = np.random.default_rng(0)
    for kind, draw in NOISE.items():
        for _ in range(n_noise // len(NOISE)):
            yield kind, X.assign(new=draw(rng, len(X))), ballet.Feature("new", None)
    for n_levels in np.geomspace(10, len(X), n_identifiers).round():
        encoder = Encoder(target_type="continuous", random_state=0)
        table = X.assign(new=rng.permutation(len(X)) % n_levels)
        yield "target encoding of a random identifier", table, ballet.Feature(["new"], encoder)
    for column in ("Lot Area", "Overall Cond", "Fireplaces", "1st Flr SF"):
        yield "a real column, for contrast", X, ballet.Feature(column, None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--noise", type=int, default=200)
    parser.add_argument("--identifiers", type=int, default=20)
    parser.add_argument("--rows", type=int, help="use a sample of the houses")
    parser.add_argument("--gfssf", type=int, default=200, help="its most trials of each kind")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    warnings.simplefilter("ignore", FutureWarning)
    X, y = AMES["load_ames"]()
    if args.rows:
        X = X.sample(args.rows, random_state=0)
        y = y[X.index]
    accepted = [ballet.Feature(column, None) for column in ACCEPTED]
    verdicts = defaultdict(lambda: {name: [] for name in ACCEPTERS})
    for kind, table, candidate in tqdm(trials(X, args.noise, args.identifiers), disable=None):
        for name, accepter in ACCEPTERS.items():
            if name == "ours" or len(verdicts[kind][name]) < args.gfssf:
                verdict = accepter(table, y, table, y.to_numpy(), accepted, candidate).judge()
                verdicts[kind][name].append(bool(verdict))
    rows = [
        (kind, *(f"{sum(each)} of {len(each)}" for each in by_accepter.values()))
        for kind, by_accepter in verdicts.items()
    ]
    print(tabulate(rows, ["accepted", *ACCEPTERS]))


if __name__ == "__main__":
    main()
