"""Topic labels from a linear head on the mean token vector of an int8 encoder, with one single-thread call a core.

    topics.py train onnx|bert FOLDER FILE
    topics.py label onnx|bert FOLDER FILE
"""
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from common import CORES, batches_by_length, emit, padded, read

MINILM, BERT = "Xenova/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
TOKENS_PER_BATCH = 256


def fetch(engine, folder):
    from huggingface_hub import hf_hub_download

    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    name = MINILM if engine == "onnx" else BERT
    for file in ["config.json", "tokenizer.json", "tokenizer_config.json"]:
        shutil.copy(hf_hub_download(name, file), folder)
    if engine == "bert":
        (folder / "model.safetensors").unlink(missing_ok=True)
        (folder / "model.safetensors").symlink_to(hf_hub_download(name, "model.safetensors"))
        return
    # Attention is fused before quantising, which the hub's own int8 file lacks.
    from onnx import TensorProto, helper
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_model

    options = FusionOptions("bert")
    options.enable_skip_layer_norm = options.enable_bias_skip_layer_norm = options.enable_embed_layer_norm = False
    fused = optimize_model(hf_hub_download(name, "onnx/model.onnx"), "bert", 12, 384, options, opt_level=0)
    fused.model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    fused.save_model_to_file(str(folder / "onnx/model.onnx"))
    quantize_dynamic(
        folder / "onnx/model.onnx",
        folder / "onnx/model_quantized.onnx",
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


def open_onnx(folder):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "onnx/model_quantized.onnx", options, disabled_optimizers=["SkipLayerNormFusion"])
    return lambda ids, mask: session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]


def open_bert(folder):
    import torch
    from transformers import AutoModel

    torch.set_num_threads(1)
    model = AutoModel.from_pretrained(folder, add_pooling_layer=False).eval()
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}, inplace=True)

    @torch.inference_mode()
    def run(ids, mask):
        return model(torch.from_numpy(ids), torch.from_numpy(mask)).last_hidden_state.numpy()

    return run


class Topics:
    def __init__(self, engine, folder, threads=CORES):
        self.folder, self.pool = Path(folder), ThreadPoolExecutor(threads)
        self.run = (open_onnx if engine == "onnx" else open_bert)(self.folder)
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(128)
        head = self.folder / "head.json"
        self.head = {name: np.array(value) for name, value in json.loads(head.read_text()).items()} if head.exists() else None

    def embed(self, texts):
        rows = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]

        def summed(batch):
            ids, mask = padded([rows[i] for i in batch])
            return (mask[:, None, :].astype(np.float32) @ self.run(ids, mask))[:, 0]

        batches = list(batches_by_length(rows, TOKENS_PER_BATCH))
        vectors = np.concatenate(list(self.pool.map(summed, batches)))[np.argsort(np.concatenate(batches))]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def label(self, texts):
        return self.head["topics"][(self.embed(texts) @ self.head["weights"].T + self.head["bias"]).argmax(1)].tolist()


def train(engine, folder, rows):
    from sklearn.linear_model import LogisticRegressionCV

    fetch(engine, Path(folder))
    model = LogisticRegressionCV(Cs=[1, 4, 16, 64], cv=3, scoring="f1_macro", class_weight="balanced", max_iter=300)
    model.fit(Topics(engine, folder).embed(rows.text.tolist()), rows.topic)
    head = {"topics": model.classes_.tolist(), "weights": model.coef_.tolist(), "bias": model.intercept_.tolist()}
    (Path(folder) / "head.json").write_text(json.dumps(head))


if __name__ == "__main__":
    verb, engine, folder, file = sys.argv[1:]
    if verb == "train":
        train(engine, folder, read(file))
    else:
        emit("topic", Topics(engine, folder).label(read(file).text.tolist()))
