"""What the tests have librdkafka do: kafka-client.py ACTION BROKERS ARGUMENT..."""

import io
import json
import sys
import urllib.request

import fastavro
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, ScramCredentialInfo, ScramMechanism, UserScramCredentialUpsertion

CODECS = ["gzip", "snappy", "lz4", "zstd"]


def review(name):
    """Synthetic, and repetitive, because librdkafka sends a batch plain if a codec does not shrink it."""
    return json.dumps({"review_id": name, "text": "The lectures were very clear. " * 8})


def transactions(brokers, topic):
    """One producer for each codec, all on one partition. Each aborts one transaction while the others' are open."""
    producers = {
        codec: Producer({"bootstrap.servers": brokers, "transactional.id": topic + codec, "compression.type": codec})
        for codec in CODECS
    }
    for producer in producers.values():
        producer.list_topics(topic, 60)
        producer.init_transactions(60)
    for turn in range(len(CODECS)):
        fate = {codec: "aborted" if i == turn else "committed" for i, codec in enumerate(CODECS)}
        for producer in producers.values():
            producer.begin_transaction()
        for n in range(2):
            for codec, producer in producers.items():
                # Four zero bytes are also the key of an abort marker.
                producer.produce(topic, review(f"{fate[codec]}-{codec}-{turn}-{n}"), b"\0\0\0\0", partition=0)
                assert producer.flush(60) == 0
        for codec, producer in reversed(producers.items()):
            (producer.abort_transaction if fate[codec] == "aborted" else producer.commit_transaction)(60)


def send(brokers, topic, values):
    producer = Producer({"bootstrap.servers": brokers})
    for value in values:
        producer.produce(topic, value, partition=0)
    assert producer.flush(60) == 0


def plain(brokers, topic, *values):
    send(brokers, topic, values)


def avro(brokers, topic, registry, record):
    """A tweet in the producer's own schema, in the Confluent wire format."""
    fields = [{"name": "text", "type": "string"}, {"name": "tweet_id", "type": "long"}]
    schema = {"type": "record", "name": "Theirs", "fields": fields}
    request = urllib.request.Request(
        f"{registry}/subjects/{topic}-value/versions",
        json.dumps({"schema": json.dumps(schema)}).encode(),
        {"content-type": "application/vnd.schemaregistry.v1+json"},
    )
    body = io.BytesIO()
    fastavro.schemaless_writer(body, schema, json.loads(record))
    with urllib.request.urlopen(request, timeout=60) as response:
        send(brokers, topic, [b"\0" + json.load(response)["id"].to_bytes(4, "big") + body.getvalue()])


def scram(brokers, user, password):
    admin = AdminClient({"bootstrap.servers": brokers})
    for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
        change = UserScramCredentialUpsertion(user, ScramCredentialInfo(mechanism, 4096), password.encode())
        admin.alter_user_scram_credentials([change])[user].result(60)


{"transactions": transactions, "plain": plain, "avro": avro, "scram": scram}[sys.argv[1]](*sys.argv[2:])
