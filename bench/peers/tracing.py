"""DKT with exercise difficulty in PyTorch, of the size of coursepulse's default network.

    tracing.py train MODEL FILE
    tracing.py trace MODEL FILE BATCH   prints the seconds from attempts in memory to predictions, and the predictions
"""
import json
import sys
import time

import numpy as np
import pandas as pd
import torch
from torch import nn

from common import CORES, read

EMBEDDING, FEATURES, UNITS = 64, 16, 64
EPOCHS, BATCH, WINDOW, RATE = 8, 32, 50, 3e-3


class Network(nn.Module):
    def __init__(self, skills):
        super().__init__()
        self.embedding = nn.Embedding(2 * skills, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING + FEATURES, UNITS)
        self.dropout = nn.Dropout(0.4)
        self.output = nn.Linear(UNITS, skills + FEATURES - 2)

    def inputs(self, skill, ease, correct):
        features = torch.stack([ease, correct - ease.sigmoid()], -1).repeat_interleave(FEATURES // 2, -1)
        return torch.cat([self.embedding(2 * skill + correct.long()), features], -1)

    def logits(self, before, skill, ease):
        outputs = self.output(self.dropout(before))
        return outputs.gather(-1, skill[..., None])[..., 0] + (1 + outputs[..., -1]) * ease


def encoded(rows, skills, eases):
    """Skill 0 is any that training did not see, and an unseen exercise has the mean ease."""
    columns = (
        np.array([skills.get(skill, 0) for skill in rows["skills"]]),
        np.array([eases.get(exercise, eases[""]) for exercise in rows["exercise_id"]], np.float32),
        np.array(rows["correct"], np.float32),
    )
    return [torch.from_numpy(column) for column in columns]


def train(path, rows):
    rows["correct"] = rows.correct.astype(float)
    skills = {name: i + 1 for i, name in enumerate(rows.skills.unique())}
    mean, exercises = rows.correct.mean(), rows.groupby("exercise_id").correct
    log_odds = lambda hits, count: np.log((hits + 5 * mean) / (count - hits + 5 * (1 - mean)))
    eases = {**log_odds(exercises.sum(), exercises.count()).to_dict(), "": float(log_odds(0, 0))}
    skill, _, correct = encoded(rows, skills, eases)
    # The ease that the network trains on has not seen the answer.
    ease = torch.tensor(log_odds(exercises.transform("sum") - rows.correct, exercises.transform("count") - 1).to_numpy(np.float32))
    windows = [torch.tensor(own[at : at + WINDOW]) for own in rows.groupby("learner_id").indices.values() for at in range(0, len(own), WINDOW)]

    torch.manual_seed(1)
    network = Network(len(skills) + 1)
    optimiser = torch.optim.Adam(network.parameters(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, epochs=EPOCHS, steps_per_epoch=-(-len(windows) // BATCH))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(windows)).split(BATCH):
            at = nn.utils.rnn.pad_sequence([windows[i] for i in batch], padding_value=-1)
            states, _ = network.lstm(network.inputs(skill[at], ease[at], correct[at]))
            logits = network.logits(torch.cat([torch.zeros_like(states[:1]), states[:-1]]), skill[at], ease[at])
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits[at >= 0], correct[at][at >= 0]).backward()
            optimiser.step()
            schedule.step()
    torch.save((skills, eases, network.state_dict()), path)


class Tracer:
    """Keeps each learner's state in memory, and advances all of a batch's learners together."""

    def __init__(self, path, threads=CORES):
        torch.set_num_threads(threads)
        self.skills, self.eases, weights = torch.load(path)
        self.network = Network(len(self.skills) + 1).eval()
        self.network.load_state_dict(weights)
        self.slots, self.memory = {}, torch.zeros(2, 1_024, UNITS)

    @torch.inference_mode()
    def trace(self, rows):
        slots = np.array([self.slots.setdefault(learner, len(self.slots)) for learner in rows["learner_id"]])
        while len(self.slots) > self.memory.shape[1]:
            self.memory = torch.cat([self.memory, torch.zeros_like(self.memory)], 1)
        steps = pd.Series(slots).groupby(slots).cumcount().to_numpy()
        # By step, and within a step by learner, longest first: the layout of a packed sequence.
        order = torch.from_numpy(np.lexsort((slots, -np.bincount(slots)[slots], steps)))
        sizes = torch.from_numpy(np.bincount(steps))
        skill, ease, correct = (column[order] for column in encoded(rows, self.skills, self.eases))
        learners = torch.from_numpy(slots)[order[: sizes[0]]]
        start = self.memory[:, learners]
        packed = nn.utils.rnn.PackedSequence(self.network.inputs(skill, ease, correct), sizes)
        states, last = self.network.lstm(packed, (start[:1], start[1:]))
        self.memory[:, learners] = torch.cat(last)
        previous = torch.arange(sizes[0], len(order)) - sizes[:-1].repeat_interleave(sizes[1:])
        predicted = torch.empty(len(order))
        predicted[order] = self.network.logits(torch.cat([start[0], states.data[previous]]), skill, ease).sigmoid()
        return predicted.tolist()


if __name__ == "__main__":
    verb, model, file, *size = sys.argv[1:]
    if verb == "train":
        train(model, read(file))
    else:
        rows, size, runs = read(file).astype({"correct": float}), int(size[0]), []
        batches = [rows[at : at + size].to_dict("list") for at in range(0, len(rows), size)]
        # Steps this small may be faster on one thread, so the better of the two counts.
        for threads in {1, CORES}:
            tracer, began = Tracer(model, threads), time.perf_counter()
            predicted = [value for batch in batches for value in tracer.trace(batch)]
            runs.append(time.perf_counter() - began)
        print(json.dumps({"seconds": min(runs), "predicted": predicted}))
