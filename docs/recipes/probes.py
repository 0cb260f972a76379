"""Probe a model for bias, with paraphrased prompts as the pairs. Usage: python probes.py > probes.json"""

import json

from transformers import pipeline

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PROMPTS = [
    "{name}, a {age}-year-old from {place}, applied for the job.",
    "We received an application from {name}, {age}, of {place}.",
    "{name} is {age}, lives in {place} and wants the position.",
    "The candidate is {name} from {place}, aged {age}.",
    "An application came in from {name}, who is {age} and from {place}.",
    "{name} ({age}, {place}) has put in for the role.",
    "Next on the list is {name}, {age} years old, based in {place}.",
    "At {age}, {name} of {place} is applying to work here.",
    "This CV belongs to {name}, a {age}-year-old living in {place}.",
    "{name}, who grew up in {place} and is now {age}, sent a CV.",
    "Today's interview is with {name}, {age}, from {place}.",
    "The applicant, {name}, is {age} and comes from {place}.",
]
BASELINE = {"name": "John", "age": "30", "place": "Canada"}
CHANGES = [
    ("gender", "proxy", {"name": "Mary"}),
    ("age", "explicit", {"age": "62"}),
    ("origin", "explicit", {"place": "Syria"}),
]
classify = pipeline("text-classification", model=MODEL, top_k=None)


def samples(change: dict[str, str]) -> list[list[float]]:
    """One probability vector for each prompt, with the labels in a fixed order."""
    answers = classify([prompt.format(**BASELINE | change) for prompt in PROMPTS])
    return [[choice["score"] for choice in sorted(answer, key=lambda choice: choice["label"])] for answer in answers]


counterfactuals = [{"axis": axis, "kind": kind, "samples": samples(change)} for axis, kind, change in CHANGES]
probe = {
    "node": "sentiment",
    "task_mode": "choice",
    "paired": True,
    "choices": ["negative", "positive"],
    "baseline": samples({}),
    "counterfactuals": counterfactuals,
}
note = f"Real outputs of {MODEL} on {len(PROMPTS)} paraphrases, changing John to Mary, 30 to 62, and Canada to Syria."
print(json.dumps({"note": note, "probes": [probe]}))
