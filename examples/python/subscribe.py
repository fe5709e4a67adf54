"""Follows labeled streams from their start, and prints each change as a JSON line.

    python subscribe.py SCHEMA_FOLDER TOPIC...

It reads KAFKA_BROKERS and, for the Confluent wire format, SCHEMA_REGISTRY_URL. docs/subscribing.md has the rules.
"""

import functools
import io
import json
import os
import pathlib
import sys
import urllib.request
import uuid

import fastavro
from confluent_kafka import Consumer, KafkaException
from fastavro.schema import fingerprint, to_parsing_canonical_form

FORGOTTEN = 9 * 10**15


def released_schemas(folder):
    """Each schema under its fingerprint, in the byte order that a message has it."""
    schemas = (json.loads(file.read_text("utf-8")) for file in pathlib.Path(folder).glob("*.avsc"))
    return {
        fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO"): fastavro.parse_schema(schema)
        for schema in schemas
    }


@functools.cache
def registered_schema(schema_id):
    url = f"{os.environ['SCHEMA_REGISTRY_URL']}/schemas/ids/{schema_id}"
    with urllib.request.urlopen(url, timeout=10) as response:
        return fastavro.parse_schema(json.loads(json.load(response)["schema"]))


def decode(message, released):
    """Always with the schema that the message names: another one would swap fields silently."""
    if message[0] == 0:
        schema, body = registered_schema(int.from_bytes(message[1:5], "big")), message[5:]
    elif message[:2] == b"\xc3\x01" and message[2:10].hex() in released:
        schema, body = released[message[2:10].hex()], message[10:]
    else:
        raise ValueError("Unknown schema. Copy schemas/released from the release that the workers run.")
    return fastavro.schemaless_reader(io.BytesIO(body), schema)


def change_for(topic, record, versions):
    """What to do about a record, or None for a repeat or an older copy."""
    envelope = record["envelope"]
    key = (topic, envelope["id"])
    version = tuple(envelope["version"][part] for part in ("revision", "generation", "trace"))
    if key in versions and version <= versions[key]:
        return None
    # A deleted record's version stays, or a replay would bring it back.
    versions[key] = version
    where = {"topic": topic, "id": envelope["id"]}
    if not envelope["deleted"]:
        return {"change": "keep", **where, "record": record}
    if version[0] >= FORGOTTEN:
        return {"change": "forget", **where, "subject": envelope["subject"]}
    return {"change": "drop", **where}


def main(folder, *topics):
    released = released_schemas(folder)
    versions = {}
    # The state is in memory, so each run is a new group. With a database, keep one group, and commit after writing.
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ["KAFKA_BROKERS"],
            "group.id": f"example-{uuid.uuid4()}",
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
        }
    )
    consumer.subscribe(list(topics))
    try:
        while True:
            message = consumer.poll(1)
            if message is None:
                continue
            if message.error():
                raise KafkaException(message.error())
            change = change_for(message.topic(), decode(message.value(), released), versions)
            if change:
                print(json.dumps(change, default=lambda time: round(time.timestamp() * 1000)), flush=True)
    except KeyboardInterrupt:
        pass
    finally:
        consumer.close()


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
