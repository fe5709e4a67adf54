"""Writes the reference values that the encoder tests compare with, using PyTorch and Transformers.

    python scripts/reference/encoders.py sentence-transformers/all-MiniLM-L6-v2 > test/fixtures/encoders.json
"""
import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

TEXTS = ["The quizzes were harder than the lectures.", "Thanks!", "Naïve Bayes, week 3: the captions lag behind the video, and nobody answers in the forum."]
STRIDE = 37  # Every 37th value, which visits every token and many features.

reference = {}
for name in sys.argv[1:]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    with torch.no_grad():
        vectors = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state.flatten() for text in TEXTS]
    reference[name] = [[round(value, 6) for value in row[::STRIDE].tolist()] for row in vectors]
print(json.dumps({"texts": TEXTS, "stride": STRIDE, "encoders": reference}))
