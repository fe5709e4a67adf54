"""One process of a Quix Streams pipeline from the raw topics to ClickHouse. Run one on each core.

    pipeline.py TOPICS_FOLDER SENTIMENT_MODEL TRACING_MODEL

The models run in the sink, where whole batches are at hand, and offsets are committed after each insert. There are no
topics in between, and learners' states are kept only in memory.
"""
import os
import re
import sys
from urllib.parse import urlparse

import clickhouse_connect
import orjson
from quixstreams import Application
from quixstreams.sinks import BatchingSink

from sentiment import Vote
from topics import Topics
from tracing import Tracer

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
TABLES = {
    "peer_reviews": "review_id String, course_id String, rating String, text String, sentiment String, "
    "sentences Array(String), topics Array(String), sentiments Array(String)",
    "peer_attempts": "attempt_id String, course_id String, learner_id String, exercise_id String, skills String, "
    "correct Float32, predicted Float32",
}


class Labelling(BatchingSink):
    def __init__(self, topics, sentiment, tracing):
        super().__init__()
        self.topics, self.vote, self.tracer = Topics("onnx", topics, 1), Vote(sentiment), Tracer(tracing, 1)
        url = urlparse(os.environ["CLICKHOUSE_URL"])
        self.client = clickhouse_connect.get_client(host=url.hostname, port=url.port, compress=False)
        for table, columns in TABLES.items():
            self.client.command(
                f"CREATE TABLE IF NOT EXISTS {table} ({columns}) ENGINE = ReplacingMergeTree "
                f"ORDER BY {columns.split()[0]} SETTINGS fsync_after_insert = 1"
            )

    def write(self, batch):
        records = [item.value for item in batch]
        rows = {name: [record[name] for record in records] for name in records[0]}
        if batch.topic.endswith("reviews"):
            self.insert("peer_reviews", {**rows, **self.label(rows["text"])})
        else:
            self.insert("peer_attempts", {**rows, "predicted": self.tracer.trace(rows)})

    def label(self, texts):
        sentences = [[part for part in SENTENCE_END.split(text) if part] for text in texts]
        flat = [sentence for own in sentences for sentence in own]
        topics, sentiments = iter(self.topics.label(flat)), iter(self.vote.label(texts + flat))
        return {
            "sentiment": [next(sentiments) for _ in texts],
            "sentences": sentences,
            "topics": [[next(topics) for _ in own] for own in sentences],
            "sentiments": [[next(sentiments) for _ in own] for own in sentences],
        }

    def insert(self, table, columns):
        self.client.raw_insert(table, insert_block=orjson.dumps(columns), fmt="JSONColumns")


prefix = os.environ["KAFKA_TOPIC_PREFIX"]
app = Application(
    os.environ["KAFKA_BROKERS"],
    consumer_group=prefix + "peer",
    auto_offset_reset="earliest",
    commit_interval=0.25,
    consumer_poll_timeout=0.05,
    consumer_extra_config={"fetch.wait.max.ms": 50, "fetch.queue.backoff.ms": 10, "heartbeat.interval.ms": 500},
    loglevel="WARNING",
)
sink = Labelling(*sys.argv[1:])
for name in ["raw.reviews", "raw.attempts"]:
    app.dataframe(app.topic(prefix + name)).sink(sink)
app.run()
