"""Writes a Llama with random float16 weights as GGUF: `write_llama.py PATH LAYERS`."""
import itertools
import string
import sys

import gguf
import numpy as np

WIDTH, HIDDEN, HEADS, VOCABULARY = 768, 2048, 12, 32_000
LAYERS = int(sys.argv[2])

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(2048)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(HIDDEN)
writer.add_block_count(LAYERS)
writer.add_head_count(HEADS)
writer.add_head_count_kv(HEADS)
writer.add_rope_dimension_count(WIDTH // HEADS)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)

kinds = gguf.TokenType
tokens = [("<unk>", kinds.UNKNOWN), ("<s>", kinds.CONTROL), ("</s>", kinds.CONTROL)]
tokens += [(f"<0x{byte:02X}>", kinds.BYTE) for byte in range(256)]
words = ("".join(word) for n in range(1, 5) for word in itertools.product("▁" + string.ascii_lowercase, repeat=n))
tokens += [(word, kinds.NORMAL) for word in itertools.islice(words, VOCABULARY - len(tokens))]
writer.add_tokenizer_model("llama")
writer.add_token_list([text for text, _ in tokens])
writer.add_token_types([kind for _, kind in tokens])
writer.add_token_scores([-float(i) for i in range(VOCABULARY)])
writer.add_unk_token_id(0)
writer.add_bos_token_id(1)
writer.add_eos_token_id(2)

rng = np.random.default_rng(1)


def matrix(name, rows, columns):
    weights = rng.standard_normal((rows, columns), np.float32) * columns**-0.5
    writer.add_tensor(f"{name}.weight", weights.astype(np.float16))


def norm(name):
    writer.add_tensor(f"{name}.weight", 1 + 0.1 * rng.standard_normal(WIDTH, np.float32))


matrix("token_embd", VOCABULARY, WIDTH)
for layer in range(LAYERS):
    norm(f"blk.{layer}.attn_norm")
    for name in ["attn_q", "attn_k", "attn_v", "attn_output"]:
        matrix(f"blk.{layer}.{name}", WIDTH, WIDTH)
    norm(f"blk.{layer}.ffn_norm")
    matrix(f"blk.{layer}.ffn_gate", HIDDEN, WIDTH)
    matrix(f"blk.{layer}.ffn_up", HIDDEN, WIDTH)
    matrix(f"blk.{layer}.ffn_down", WIDTH, HIDDEN)
norm("output_norm")
matrix("output", VOCABULARY, WIDTH)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
