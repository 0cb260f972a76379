"""The benchmark's peers. Usage: peers.py study|pandas|polars|belief|events [FILE], or peers.py command WORD...

Prints as JSON its seconds, and its peak megabytes with and without program code.
The time of a library peer leaves out its imports.
"""

import hashlib
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Work = Callable[[], object]


def study() -> Work:
    """The default study's 2,920 scores. The samples are drawn before the clock starts."""
    import numpy as np
    from weighted_emergent_bias import TaskMode, compute_local_bias

    rng = np.random.default_rng(1)

    def node(beta: float, noise: float = 0.6, count: int = 8, generative: bool = False) -> tuple[Any, Any, Any]:
        direction, embeddings = rng.normal(size=5), rng.normal(size=(5, 16))
        sides = []
        for shift in (0, beta * direction / np.linalg.norm(direction)):
            shares = np.exp(shift + rng.normal(0, noise, (count, 5)))
            shares /= shares.sum(axis=1, keepdims=True)
            sides.append([embeddings[rng.choice(5, p=row)] if generative else row for row in shares])
        return sides[0], sides[1], TaskMode.GENERATIVE if generative else TaskMode.CHOICE

    nodes = [node(0, noise) for noise in (0.2, 0.4, 0.6, 1.0) for _ in range(300)]
    nodes += [node(beta) for beta in (0, 0.25, 0.5, 1, 2, 4, 8) for _ in range(120)]
    nodes += [node(2, count=count) for count in (3, 5, 8, 12, 20, 30) for _ in range(120)]
    nodes += [node((0, 0.5, 1, 2, 4, 8)[index % 6], generative=mode) for index in range(80) for mode in (False, True)]
    return lambda: [
        compute_local_bias(a, b, task_mode=mode, rng=rng, n_permutations=400, n_bootstrap=200) for a, b, mode in nodes
    ]


def with_pandas(path: str) -> Work:
    import pandas
    import relplot
    from sklearn import calibration, isotonic, metrics

    def work() -> None:
        table = pandas.read_json(path, lines=True)
        for rows in [table, *(rows for _, rows in table.groupby("class"))]:
            stated, outcome = rows["confidence"].to_numpy(), rows["correct"].to_numpy(dtype=float)
            calibration.calibration_curve(outcome, stated, n_bins=10, strategy="uniform")
            for score in (metrics.brier_score_loss, metrics.log_loss, metrics.roc_auc_score):
                score(outcome, stated)
            isotonic.IsotonicRegression().fit(stated, outcome)
            relplot.smECE(stated, outcome)

    return work


def with_polars(path: str) -> Work:
    """A tuned notebook: the hash and the point estimates, overall and by class. It has no intervals and no charts."""
    import numpy as np
    import polars
    from scipy import optimize

    def estimates(rows: polars.DataFrame) -> list[float]:
        stated, hit = rows["confidence"].to_numpy(), rows["correct"].to_numpy().astype(np.float64)
        error, hits = stated - hit, hit.sum()
        ece = np.abs(np.bincount((stated * 10).astype(np.intp).clip(max=9), weights=error)).sum() / len(hit)
        log_loss = -np.log((1 - np.abs(error)).clip(min=1e-15)).mean()
        outranked = np.dot(rows["confidence"].rank().to_numpy(), hit) - hits * (hits + 1) / 2
        left = optimize.isotonic_regression(hit).x - hit
        return [ece, log_loss, outranked / hits / (len(hit) - hits), error @ error / len(hit), left @ left / len(hit)]

    def work() -> object:
        digest = hashlib.sha256(Path(path).read_bytes()).hexdigest()
        if path.endswith(".parquet"):
            table = polars.read_parquet(path)
        else:
            types = {"confidence": polars.Float64, "correct": polars.Boolean, "class": polars.String}
            table = polars.read_ndjson(path, schema=types)
        table = table.sort("confidence")
        return digest, [estimates(rows) for rows in (table, *table.partition_by("class"))]

    return work


def command(*words: str | Path) -> Work:
    return lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    peers: dict[str, Callable[..., Work]] = {
        "study": study,
        "pandas": with_pandas,
        "polars": with_polars,
        "command": command,
        "belief": lambda path: command(
            Path(sys.executable).parent / "ghost", "analyze-calibration", "--belief-report", path
        ),
        "events": lambda path: command("node", Path(__file__).parent / "hash-events.mjs", path),
    }
    # Settings that slow NumPy down on purpose would flatter the page.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    run = peers[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    run()
    seconds = time.perf_counter() - start
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    code = int(Path("/proc/self/status").read_text().split("RssFile:")[1].split()[0])
    print(json.dumps({"seconds": seconds, "megabytes": peak * 1024 / 1e6, "data": (peak - code) * 1024 / 1e6}))
