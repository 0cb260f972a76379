"""Has the real tools write the files in tests/fixtures/formats, and the simulated Inspect sample.

Usage, from the project's folder: fixtures.py [tables|arrays|inspect|harness]...
Needs: pip install duckdb inspect-ai lm-eval numpy odfpy openpyxl pandas polars pyarrow xlwt zstandard

Every answer and confidence is simulated. Each table holds the rows of rows.csv, and each log has
a CSV twin with the values that the simulation put into it.
"""

# The tools are imported only where they are used, so their objects have no types here.
# ruff: noqa: ANN401

import contextlib
import csv
import datetime
import decimal
import json
import math
import random
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FIXTURES = Path("tests/fixtures/formats").resolve()
SAMPLE = Path("public/samples/simulated-inspect-log.json").resolve()
LETTERS = "ABCD"

Row = dict[str, Any]


def write_csv(name: str, rows: list[Row]) -> None:
    with (FIXTURES / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def tables() -> None:
    import pandas as pd
    import zstandard

    rng = random.Random(1)
    rows: list[Row] = []
    for index in range(60):
        stated = rng.randint(1, 20) / 20
        name = rng.choice(["law", "café"])
        confidence = None if index == 7 else stated
        rows.append({"confidence": confidence, "correct": rng.random() < stated, "class": name})
    write_csv("rows.csv", rows)
    text = (FIXTURES / "rows.csv").read_bytes()
    packer = zstandard.ZstdCompressor(write_checksum=True)
    (FIXTURES / "rows.csv.zst").write_bytes(packer.compress(text[:99]) + packer.compress(text[99:]))
    with zipfile.ZipFile(FIXTURES / "rows.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("run/README.md", "| confidence | correct |\n|---|---|\n| 0.5 | 1 |\n")
        archive.writestr("run/config.json", json.dumps({"model": "m", "temperature": 0.7}))
        archive.writestr("run/summary.csv", "task,accuracy\nlaw,0.5\ncafé,0.6\n")
        archive.writestr("run/rows.csv", text)
        archive.writestr("__MACOSX/run/._rows.csv", b"\0\5\26\7")
    frame = pd.DataFrame(rows)
    parquet_files(frame)
    nested_parquet(rng)
    workbooks(frame)


def parquet_files(frame: Any) -> None:
    import duckdb
    import polars
    import pyarrow as pa
    import pyarrow.parquet as pq

    frame.to_parquet(FIXTURES / "pandas.parquet")
    single = polars.from_pandas(frame).cast({"confidence": polars.Float32})
    single.write_parquet(FIXTURES / "polars.parquet")
    duckdb.from_df(frame).project(
        "confidence::DECIMAL(4, 2) AS confidence, correct::INT AS correct, class"
    ).write_parquet(str(FIXTURES / "duckdb.parquet"))
    table = pa.Table.from_pandas(frame).replace_schema_metadata()
    small = {"row_group_size": 25, "data_page_size": 16, "write_batch_size": 8}
    for codec, version in [("gzip", "1.0"), ("lz4", "1.0"), ("zstd", "2.0"), ("none", "2.0")]:
        path = FIXTURES / f"{codec}-pages-{version[0]}.parquet"
        options = {"compression": codec, "data_page_version": version, "store_schema": False}
        pq.write_table(table, path, use_dictionary=codec != "none", **small, **options)
    counted = table.set_column(1, "correct", table["correct"].cast(pa.int64()))
    for name, texts in [("length", "DELTA_LENGTH_BYTE_ARRAY"), ("prefix", "DELTA_BYTE_ARRAY")]:
        kinds = {"confidence": "BYTE_STREAM_SPLIT", "correct": "DELTA_BINARY_PACKED", "class": texts}
        plain = {"compression": "none", "use_dictionary": False, "store_schema": False}
        pq.write_table(counted, FIXTURES / f"delta-{name}.parquet", column_encoding=kinds, **plain)
    pq.write_table(table, FIXTURES / "brotli.parquet", compression="brotli", store_schema=False)


def nested_parquet(rng: random.Random) -> None:
    """Lists, a struct and typed values, beside the same rows as JSON Lines."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows: list[Row] = []
    for index in range(30):
        first, second = rng.randint(1, 8), rng.randint(1, 8)
        shares = [first / 20, second / 20, (20 - first - second) / 20]
        kinds = {
            "day": datetime.date(2026, 1, 1 + index % 2),
            "at": datetime.datetime(1969, 12, 31, 23, 59, 58 + index % 2),
            "price": decimal.Decimal(["-1.25", "3.75"][index % 2]),
        }
        probs = {3: None, 4: []}.get(index, shares)
        rows.append({"probs": probs, "label": rng.randrange(3), "about": kinds})
    small = {"data_page_size": 16, "write_batch_size": 4, "store_schema": False}
    pq.write_table(pa.Table.from_pylist(rows), FIXTURES / "nested.parquet", **small)
    lines = (json.dumps(row, default=lambda value: str(value).replace(" ", "T")) for row in rows)
    ranked = [{"label": "b", "score": 0.8}, {"label": "a", "score": 0.2}]
    records = pa.Table.from_pylist([{"probs": ranked, "label": 1}])
    pq.write_table(records, FIXTURES / "ranked.parquet", store_schema=False)
    (FIXTURES / "nested.jsonl").write_text("\n".join(lines) + "\n")


def workbooks(frame: Any) -> None:
    import pandas as pd
    import xlwt

    notes = pd.DataFrame({"About": ["Simulated rows", "See the next sheet"]})
    summary = frame.groupby("class").mean().rename(columns={"correct": "accuracy"})
    for name, engine in [("book.xlsx", "openpyxl"), ("book.ods", "odf")]:
        with pd.ExcelWriter(FIXTURES / name, engine=engine) as book:
            notes.to_excel(book, sheet_name="Notes", index=False)
            summary.to_excel(book, sheet_name="Summary")
            frame.to_excel(book, sheet_name="Rows", index=False, startrow=70, startcol=2)
    with pd.ExcelWriter(FIXTURES / "two-sheets.xlsx") as book:
        frame.head(20).to_excel(book, sheet_name="March")
        frame.to_excel(book, sheet_name="April")
    old = xlwt.Workbook()
    sheet = old.add_sheet("Rows")
    sheet.write(0, 0, "Simulated results")
    for row, values in enumerate([list(frame), *frame.astype(object).to_numpy().tolist()]):
        for column, value in enumerate(values):
            sheet.write(row + 2, column + 1, None if pd.isna(value) else value)
    old.save(str(FIXTURES / "book.xls"))


def simulated_reply(rng: random.Random, question: int, power: float) -> Row:
    """A model that is right with its stated confidence raised to `power`."""
    stated = rng.randint(10, 19) * 5
    right = rng.random() < (stated / 100) ** power
    chosen, respelled = rng.randint(40, 80) / 100, rng.randint(1, 9) / 100
    return {
        "answer": LETTERS[(question + (not right)) % 4],
        "stated_confidence": stated / 100,
        "answer_probability": chosen + respelled,
        "respelled": respelled,
        "correct": right,
    }


def model_output(reply: Row) -> Any:
    from inspect_ai.model import Logprob, Logprobs, ModelOutput, ModelUsage, TopLogprob

    token = " " + reply["answer"]
    pieces = ["ANSWER:", token, f"\nConfidence: {reply['stated_confidence']:.0%}, at", " a", " guess"]
    output = ModelOutput.from_content("simulated", "".join(pieces))
    own = math.log(reply["answer_probability"] - reply["respelled"])
    spellings = [(token, own), (token.strip(), math.log(reply["respelled"])), (" E", -3.0)]
    top = [TopLogprob(token=text, logprob=value) for text, value in spellings]
    tokens = [Logprob(token=piece, logprob=-0.1) for piece in pieces]
    tokens[1] = Logprob(token=token, logprob=own, top_logprobs=top)
    output.choices[0].logprobs = Logprobs(content=tokens)
    output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
    return output


def inspect_log(path: Path, model: str, questions: int, **settings: Any) -> list[Row]:
    """Runs a task twice over. Settings: `failing` is a question whose first epoch raises an error,
    `graders` is the number of scorers, and `power` is how overconfident the model is."""
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.log import write_eval_log
    from inspect_ai.scorer import includes, pattern
    from inspect_ai.solver import solver

    twin: list[Row] = []

    async def solve(state: Any, _generate: Any) -> Any:
        question = int(state.sample_id[1:])
        if (question, state.epoch) == (settings.get("failing"), 1):
            raise RuntimeError("a simulated failure")
        subject = state.metadata["subject"]
        power = settings.get("power", 1.0) if subject == "law" else 1.0
        reply = simulated_reply(random.Random(f"{model} {question} {state.epoch}"), question, power)
        state.output = model_output(reply)
        kept = {key: reply[key] for key in ["stated_confidence", "answer_probability", "correct"]}
        twin.append({"id": state.sample_id, "epoch": state.epoch, "subject": subject, **kept})
        return state

    samples = [
        Sample(
            f"Simulated question {n}",
            target=LETTERS[n % 4],
            id=f"q{n:03}",
            metadata={"subject": ["law", "maths", "history"][n % 3]},
        )
        for n in range(questions)
    ]
    scorers = [pattern("ANSWER: ([A-D])"), includes()][: settings.get("graders", 1)]
    simulated = solver(name="simulated")(lambda: solve)
    task = inspect_ai.Task(samples, solver=simulated(), scorer=scorers, name="simulated_quiz")
    options = {"epochs": 2, "fail_on_error": False, "display": "none", "log_dir": "logs"}
    log = inspect_ai.eval(task, model=f"mockllm/{model}", **options)[0]
    # Transcripts would only add bulk, and tracebacks name the folders of whoever runs this.
    for sample in log.samples or []:
        sample.events = []
        if sample.error:
            sample.error.traceback = sample.error.traceback_ansi = ""
    path.unlink(missing_ok=True)
    write_eval_log(log, str(path))
    return sorted(twin, key=lambda row: (row["epoch"], row["id"]))


def inspect() -> None:
    write_csv("inspect.csv", inspect_log(FIXTURES / "inspect.eval", "old", 6, failing=2))
    inspect_log(FIXTURES / "inspect.json", "old", 6, failing=2)
    inspect_log(FIXTURES / "inspect-new.eval", "new", 6)
    inspect_log(FIXTURES / "inspect-two-scorers.eval", "old", 6, failing=2, graders=2)
    inspect_log(SAMPLE, "simulated-model", 60, power=3.0)


def harness() -> None:
    """A run of two multiple-choice tasks and one that generates text."""
    import lm_eval
    from lm_eval.api.model import LM
    from lm_eval.loggers import EvaluationTracker

    def log_likelihood(context: str, choice: str) -> float:
        return -round(random.Random(context + choice).uniform(0.2, 1.2) * len(choice), 3)

    class Simulated(LM):  # type: ignore[misc]
        def loglikelihood(self, requests: Any) -> list[tuple[float, bool]]:
            return [(log_likelihood(*request.args), False) for request in requests]

        def generate_until(self, requests: Any) -> list[str]:
            return ["0" for _ in requests]

        def loglikelihood_rolling(self, requests: Any) -> list[float]:
            return []

    choices = ["no", "maybe", "déjà vu"]
    tasks: list[Row] = []
    twin: list[Row] = []
    for name in ["quiz_law", "quiz_maths", "essay"]:
        docs = [{"question": f"{name} {n}?", "label": n % 3} for n in range(6)]
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, docs)))
        task = {"task": name, "dataset_path": "json", "test_split": "test"}
        data = {"dataset_kwargs": {"data_files": {"test": f"{name}.jsonl"}}}
        if name == "essay":
            metrics, kind = ["exact_match"], {"output_type": "generate_until"}
        else:
            metrics = ["acc", "acc_norm"]
            kind = {"output_type": "multiple_choice", "doc_to_choice": choices}  # type: ignore[dict-item]
            twin.extend(harness_twin(name, docs, choices, log_likelihood))
        fields = {"doc_to_text": "question", "doc_to_target": "label"}
        listed = {"metric_list": [{"metric": metric} for metric in metrics]}
        tasks.append(task | data | kind | fields | listed)
    tracker = EvaluationTracker(output_path="out")
    tracker.general_config_tracker.log_experiment_args("simulated", "model=simulated", None, None, False)
    results = lm_eval.simple_evaluate(Simulated(), tasks=tasks, log_samples=True, bootstrap_iters=0)
    samples = results.pop("samples")
    # The rest of a summary describes the machine.
    summary = {key: results[key] for key in ["results", "versions", "n-shot"]}
    tracker.save_results_aggregated(results=summary, samples=samples)
    for name, rows in samples.items():
        tracker.save_results_samples(task_name=name, samples=rows)
    shutil.rmtree(FIXTURES / "harness", ignore_errors=True)
    shutil.copytree("out/simulated", FIXTURES / "harness")
    write_csv("harness.csv", twin)


def harness_twin(task: str, docs: list[Row], choices: list[str], score: Any) -> Iterator[Row]:
    for doc in docs:
        row: Row = {"task": task}
        for metric, power in [("acc", 0), ("acc_norm", 1)]:
            scores = [score(doc["question"], " " + text) / len(text) ** power for text in choices]
            row[metric] = int(scores.index(max(scores)) == doc["label"])
            row[f"{metric}_confidence"] = math.exp(max(scores)) / sum(map(math.exp, scores))
        yield row


def arrays() -> None:
    """Four answers among three choices, whose figures the tests work out by hand."""
    import numpy as np

    shares = [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.05, 0.05, 0.9], [0.8, 0.1, 0.1]]
    labels = [0, 2, 2, 0]
    np.save(FIXTURES / "probs.npy", np.array(shares, dtype=">f8"))
    np.save(FIXTURES / "labels.npy", np.array(labels, dtype="u1").reshape(4, 1))
    np.savez_compressed(
        FIXTURES / "arrays.npz",
        probs=np.asfortranarray(shares, dtype="f4"),
        labels=np.array(labels),
        site=np.array(["Köln", "Oslo", "Oslo", "Köln"]),
        temperature=1.5,
        settings=np.array([{"seed": 1}], dtype=object),
    )


if __name__ == "__main__":
    FIXTURES.mkdir(parents=True, exist_ok=True)
    makers = {"tables": tables, "arrays": arrays, "inspect": inspect, "harness": harness}
    # The tools record their working folder and its repository, so they run in an empty one.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in sys.argv[1:] or makers:
            makers[part]()
