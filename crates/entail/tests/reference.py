"""Rewrite the scores in reference.json with PyTorch's. Needs torch and transformers."""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
FILE = Path(__file__).with_name("reference.json")

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME, dtype=torch.float32)
rows = []
for premise, hypothesis, _ in json.loads(FILE.read_text(encoding="utf-8")):
    with torch.no_grad():
        scores = model(**tokenizer(premise, hypothesis, return_tensors="pt")).logits[0].softmax(0)
    rows.append(json.dumps([premise, hypothesis, [round(s, 4) for s in scores.tolist()]], ensure_ascii=False))
FILE.write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")
