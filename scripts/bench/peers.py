"""Other runtimes on our models' weights, behind the same lines as `crates/entail/examples/score.rs`.

`peers.py export MODEL FOLDER` converts a model for each of them, and `peers.py serve PEER FOLDER THREADS` runs one.
"""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

# OpenVINO and NNCF report nothing if they cannot import this module.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}

CALIBRATION = Path(__file__).parents[2] / "crates/entail/tests/reference.json"


def tokenizer_in(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    return tokenizer


def export_onnx(name: str, folder: Path) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer.save_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
    model.config.return_dict = False
    # The benchmark pads nothing, so the peers are spared a mask.
    ids = tokenizer("The shop opens at nine.", "The shop opens.", return_tensors="pt").input_ids
    axes = {"ids": {0: "pairs", 1: "tokens"}}
    torch.onnx.export(
        model, (ids,), folder / "plain.onnx", input_names=["ids"], dynamic_axes=axes, opset_version=17, dynamo=False
    )


def quantise_for_onnxruntime(folder: Path) -> None:
    """Fuses what it can, and folds the projections of the positions, before the products become 8-bit."""
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    optimize_model(str(folder / "plain.onnx"), "bert", opt_level=1).save_model_to_file(str(folder / "fp32.onnx"))
    quantize_dynamic(
        folder / "fp32.onnx",
        folder / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )


def quantise_for_openvino(folder: Path) -> None:
    """Static quantisation, which makes the products of attention 8-bit too."""
    import nncf
    import numpy
    import openvino

    model = openvino.Core().read_model(folder / "plain.onnx")
    openvino.save_model(model, folder / "float.xml")
    tokenizer = tokenizer_in(folder)
    pairs = json.loads(CALIBRATION.read_bytes())
    samples = [numpy.array([tokenizer.encode(premise, hypothesis).ids]) for premise, hypothesis, _ in pairs]
    model = nncf.quantize(model, nncf.Dataset(samples), model_type=nncf.ModelType.TRANSFORMER, subset_size=len(samples))
    openvino.save_model(model, folder / "int8.xml")


def load(peer: str, folder: Path, threads: int) -> Callable[[Any], Any]:
    """A function from token ids to logits."""
    runtime, precision = peer.split("-")
    if runtime == "onnxruntime":
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Its threads spin within a run, but not into the next peer's turn.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(folder / f"{precision}.onnx", options)
        return lambda ids: session.run(None, {"ids": ids})[0]

    import openvino

    # It picks bf16 for floats by itself where the CPU has that. A pinned thread could not leave a busy core.
    settings = {"PERFORMANCE_HINT": "LATENCY", "INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    request = openvino.Core().compile_model(folder / f"{precision}.xml", "CPU", settings).create_infer_request()
    return lambda ids: request.infer(ids)[0]


def serve(peer: str, folder: Path, threads: int) -> None:
    import numpy

    tokenizer, logits_of = tokenizer_in(folder), load(peer, folder, threads)
    for line in sys.stdin:
        ids = numpy.array([tokenizer.encode(premise, hypothesis).ids for premise, hypothesis in json.loads(line)])
        odds = numpy.exp(logits_of(ids).astype(float))
        print(json.dumps((odds / odds.sum(axis=1, keepdims=True)).tolist()), flush=True)


def main() -> None:
    command, name, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    if command == "serve":
        serve(name, folder, int(sys.argv[4]))
        return
    export_onnx(name, folder)
    quantise_for_onnxruntime(folder)
    quantise_for_openvino(folder)
    (folder / "plain.onnx").unlink()


if __name__ == "__main__":
    main()
