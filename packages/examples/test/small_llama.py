"""Writes a small Llama with random weights: `small_llama.py PATH TOKENIZER`, which is "spm" or a pre-tokenizer's name.

It has what stories260K lacks: tied embeddings, biases, a rope base of its own, and Llama 3's factors for that.
"""
import collections
import sys

import gguf
import numpy as np

WIDTH, HIDDEN, LAYERS, HEADS, KEY_HEADS, HEAD_WIDTH = 64, 96, 2, 4, 2, 32
CORPUS = """The wren's nest wasn't there; we'll look again in 2024, and I'VE 1000000 reasons to.  Déjà vu, naïve café!
    if (x <= 100) {\n\n\n\treturn "the theme then";\r\n}   日本語のテキスト 😀😀 Привет, мир... aaaaaaaa"""


def learn_merges(symbols, count):
    """Byte-pair encoding, across words too, so that a wrong split into words shows."""
    merges = []
    for _ in range(count):
        (left, right), _ = collections.Counter(zip(symbols, symbols[1:])).most_common(1)[0]
        merges.append((left, right))
        joined = []
        for symbol in symbols:
            if joined and (joined[-1], symbol) == (left, right):
                joined[-1] += right
            else:
                joined.append(symbol)
        symbols = joined
    return merges


def corpus_of_words():
    """The corpus, then its parts in other orders, so that many merges are of short pieces."""
    parts = CORPUS.split(" ")
    return " ".join(" ".join(np.random.default_rng(seed).permutation(parts)) for seed in range(8)) + CORPUS


path, tokenizer = sys.argv[1:]
writer = gguf.GGUFWriter(path, "llama")
kinds = gguf.TokenType
tokens = {"<unk>": kinds.UNKNOWN, "<s>": kinds.CONTROL, "</s>": kinds.CONTROL, "<|x|>": kinds.USER_DEFINED}
if tokenizer == "spm":
    symbols = list(corpus_of_words().replace(" ", "▁"))
    merges = learn_merges(symbols, 200)
    tokens |= {f"<0x{byte:02X}>": kinds.BYTE for byte in range(256)}
    tokens |= {piece: kinds.NORMAL for piece in [*map("".join, merges), *symbols]}
    writer.add_tokenizer_model("llama")
    writer.add_token_scores([-float(i // 2) for i in range(len(tokens))])
else:
    printable = [byte for byte in range(256) if chr(byte).isprintable() and byte != 32]
    others = [byte for byte in range(256) if byte not in printable]
    letters = {byte: chr(byte) for byte in printable} | {byte: chr(256 + i) for i, byte in enumerate(others)}
    merges = learn_merges([letters[byte] for byte in corpus_of_words().encode()], 200)
    # No merges lead to the last, so only Llama 3's tokenizer gives it.
    tokens |= {piece: kinds.NORMAL for piece in [*letters.values(), *map("".join, merges), "Ġzebra"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(tokenizer)
    writer.add_token_merges([" ".join(pair) for pair in merges])
writer.add_token_list(list(tokens))
writer.add_token_types(list(tokens.values()))
writer.add_unk_token_id(0)
writer.add_bos_token_id(1)
writer.add_eos_token_id(2)

writer.add_context_length(1024)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(HIDDEN)
writer.add_block_count(LAYERS)
writer.add_head_count(HEADS)
writer.add_head_count_kv(KEY_HEADS)
writer.add_key_length(HEAD_WIDTH)
writer.add_value_length(HEAD_WIDTH)
writer.add_rope_freq_base(500.0)
writer.add_layer_norm_rms_eps(1e-5)

rng = np.random.default_rng(1)


def add(name, *shape, mean=0):
    writer.add_tensor(name, mean + rng.standard_normal(shape, np.float32) * 2 * shape[-1] ** -0.5)


add("token_embd.weight", len(tokens), WIDTH)
writer.add_tensor("rope_freqs.weight", np.linspace(1, 8, HEAD_WIDTH // 2, dtype=np.float32))
for layer in range(LAYERS):
    for name, heads in [("q", HEADS), ("k", KEY_HEADS), ("v", KEY_HEADS)]:
        add(f"blk.{layer}.attn_{name}.weight", heads * HEAD_WIDTH, WIDTH)
        add(f"blk.{layer}.attn_{name}.bias", heads * HEAD_WIDTH)
    add(f"blk.{layer}.attn_output.weight", WIDTH, HEADS * HEAD_WIDTH)
    add(f"blk.{layer}.ffn_gate.weight", HIDDEN, WIDTH)
    add(f"blk.{layer}.ffn_up.weight", HIDDEN, WIDTH)
    add(f"blk.{layer}.ffn_down.weight", WIDTH, HIDDEN)
    add(f"blk.{layer}.attn_norm.weight", WIDTH, mean=1)
    add(f"blk.{layer}.ffn_norm.weight", WIDTH, mean=1)
add("output_norm.weight", WIDTH, mean=1)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
