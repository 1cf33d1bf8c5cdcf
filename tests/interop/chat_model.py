"""Converts SmolLM2-135M-Instruct for llama.cpp: `python chat_model.py model.gguf`. It needs `gguf`."""

import json
import os
import sys
import urllib.request

import gguf
import numpy

FILES = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/"


def fetch(name):
    with urllib.request.urlopen(FILES + name) as reply:
        return reply.read()


def tensors(safetensors):
    """Each is in bfloat16, which is the upper half of a float."""
    start = 8 + int.from_bytes(safetensors[:8], "little")
    for name, place in json.loads(safetensors[8:start]).items():
        if name != "__metadata__":
            first, end = place["data_offsets"]
            halves = numpy.frombuffer(safetensors, "<u2", (end - first) // 2, start + first)
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(place["shape"])


def add_tokenizer(writer):
    tokenizer = json.loads(fetch("tokenizer.json"))
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetch("tokenizer_config.json"))["chat_template"])


def convert(path):
    config, writer = json.loads(fetch("config.json")), gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    add_tokenizer(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors(fetch("model.safetensors")):
        # llama.cpp rotates neighbouring rows of a head, where the checkpoint pairs its two halves.
        if count := heads.get(name.split(".")[-2]):
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        writer.add_tensor(names.get_name(name, [".weight"]), tensor.astype("<f2") if tensor.ndim == 2 else tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(sys.argv[1])
