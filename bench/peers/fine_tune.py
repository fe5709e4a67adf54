"""Fine-tunes MiniLM-L6 on topics for one epoch in PyTorch, in length-sorted batches of 32.

    fine_tune.py FILE
"""
import sys

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from common import padded, read

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

rows = read(sys.argv[1])
topics, labels = np.unique(rows.topic.to_numpy(str), return_inverse=True)
ids = AutoTokenizer.from_pretrained(ENCODER)(rows.text.tolist(), truncation=True, max_length=128).input_ids
encoder = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False).train()
head = torch.nn.Linear(encoder.config.hidden_size, len(topics))
optimiser = torch.optim.Adam([*encoder.parameters(), *head.parameters()], 1e-4, fused=True)
batches = torch.tensor([len(row) for row in ids]).argsort().split(32)
for i in torch.randperm(len(batches)):
    tokens, mask = map(torch.from_numpy, padded([ids[row] for row in batches[i]]))
    means = (encoder(tokens, mask).last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    optimiser.zero_grad()
    torch.nn.functional.cross_entropy(head(means), torch.from_numpy(labels)[batches[i]]).backward()
    optimiser.step()
