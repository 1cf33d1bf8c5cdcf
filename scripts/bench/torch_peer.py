"""PyTorch on the default model's weights, behind the same lines as `crates/entail/examples/score.rs`."""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

NAME = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
mode, threads = sys.argv[1:]
torch.set_num_threads(int(threads))

if mode == "peak":
    matrix, times = torch.rand(1024, 1024), []
    for _ in range(30):
        start = time.perf_counter()
        torch.mm(matrix, matrix)
        times.append(time.perf_counter() - start)
    print(2 * 1024**3 / min(times) / 1e9)
    sys.exit()

tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME, dtype=getattr(torch, mode))
for line in sys.stdin:
    premises, hypotheses = map(list, zip(*json.loads(line), strict=True))
    with torch.inference_mode():
        logits = model(**tokenizer(premises, hypotheses, padding=True, return_tensors="pt")).logits
    print(json.dumps(logits.float().softmax(1).tolist()), flush=True)
