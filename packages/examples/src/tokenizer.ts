// Between text and tokens, by the vocabulary in a GGUF file: SentencePiece's, or a byte-level one as GPT-2 began.
// Both merge the best pair of neighbours until none is left, and differ in how they rank pairs and spell bytes.
// @huggingface/tokenizers needs a model's tokenizer.json, which a GGUF file lacks: for SentencePiece it has scores, and
// no list of merges.
import type * as nd from "ndkit";
import { InputError } from "./command.ts";

/** The kinds of token that are not pieces of words. */
const [UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [2, 3, 4, 6];
/** Chat models end a turn with one of these, and do not always say so in their metadata. */
const END_OF_TURN = ["<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "<|im_end|>", "<|endoftext|>"];
/** SentencePiece writes a space as ▁, and a word begins with those before it. */
const WORD_START = /(?<=[^▁])(?=▁)/;

/** JavaScript's `\s` is not quite Unicode's. */
const splitter = (pattern: RegExp) =>
  new RegExp(
    `(${pattern.source.replaceAll("\\s", "\\p{White_Space}").replaceAll("\\S", "\\P{White_Space}")})`,
    pattern.flags,
  );
const GPT2_WORDS = splitter(/'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+/u);
const LLAMA3_WORDS = splitter(
  /'(?:[sStTmMdD]|[rRvV][eE]|[lL]{2})|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+/u,
);
/** What cuts text into words before any merging, by the file's name for it. */
const WORD_SPLITTERS = new Map([
  ["llama-bpe", [LLAMA3_WORDS]],
  ["gpt-2", [GPT2_WORDS]],
  ["smollm", [splitter(/\p{N}/u), GPT2_WORDS]],
]);

/** @param rankOf The lowest is merged first, and of equals the leftmost. Undefined is never. */
function merge(word: string, rankOf: (left: string, right: string) => number | undefined): string[] {
  const pieces = [...word];
  const rankAt = (i: number) =>
    (i + 1 < pieces.length ? rankOf(pieces[i], pieces[i + 1]) : undefined) ?? Infinity;
  const ranks = pieces.map((_, i) => rankAt(i));
  for (;;) {
    let best = 0;
    for (let i = 1; i < ranks.length; i++) if (ranks[i] < ranks[best]) best = i;
    if (!(ranks[best] < Infinity)) return pieces;
    pieces.splice(best, 2, pieces[best] + pieces[best + 1]);
    ranks.splice(best, 2, rankAt(best));
    if (best > 0) ranks[best - 1] = rankAt(best - 1);
  }
}

function indexOf(texts: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (let i = 0; i < texts.length; i++) places.set(texts[i], i);
  return places;
}

export function createTokenizer(metadata: nd.GgufFile["metadata"]) {
  const setting = (key: string) => metadata[`tokenizer.ggml.${key}`];
  function list<Item>(key: string, type: "string" | "number"): Item[] {
    const items = setting(key) ?? [];
    if (Array.isArray(items) && items.every((item) => typeof item === type)) return items as Item[];
    throw new InputError(`expected a list of ${type}s for tokenizer.ggml.${key}`);
  }
  const [texts, kinds] = [list<string>("tokens", "string"), list<number>("token_type", "number")];
  const ids = indexOf(texts);

  function sentencePiece() {
    const scores = list<number>("scores", "number");
    const prefix = setting("add_space_prefix") === false ? "" : " ";
    const rankOf = (left: string, right: string) => {
      const id = ids.get(left + right);
      return id === undefined ? undefined : -(scores[id] ?? 0);
    };
    const spelled = (piece: string) =>
      Array.from(Buffer.from(piece), (byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
    // Merging takes quadratic time, so it goes word by word unless some token spans two.
    const spansWords = texts.some((text) => WORD_START.test(text));
    const wordsOf = (text: string) => (spansWords ? [text] : text.split(WORD_START));
    return {
      addsStart: true,
      split: (text: string) =>
        wordsOf((prefix + text).replaceAll(" ", "▁"))
          .flatMap((word) => merge(word, rankOf))
          .flatMap((piece) => (ids.has(piece) ? piece : spelled(piece))),
      bytesOf: (id: number) =>
        kinds[id] === BYTE
          ? Buffer.from(texts[id].slice(3, 5), "hex")
          : Buffer.from(texts[id].replaceAll("▁", " ")),
    };
  }

  function byteLevel() {
    const splitters = WORD_SPLITTERS.get(String(setting("pre")));
    if (splitters === undefined) {
      const known = [...WORD_SPLITTERS.keys()].join(", ");
      throw new InputError(`expected a known pre-tokenizer (${known}), found "${setting("pre") ?? "none"}"`);
    }
    const isLlama3 = splitters.includes(LLAMA3_WORDS);
    const ranks = indexOf(list<string>("merges", "string"));
    // A byte that prints is its own Latin-1 character, and the others are numbered from 256.
    let spare = 256;
    const letters = Array.from({ length: 256 }, (_, byte) =>
      String.fromCharCode(/[!-~¡-¬®-ÿ]/.test(String.fromCharCode(byte)) ? byte : spare++),
    );
    const splitWord = (word: string) => {
      const spelled = Array.from(Buffer.from(word), (byte) => letters[byte]).join("");
      return isLlama3 && ids.has(spelled)
        ? spelled
        : merge(spelled, (left, right) => ranks.get(`${left} ${right}`));
    };
    return {
      addsStart: isLlama3,
      split: (text: string) =>
        splitters
          .reduce((words, by) => words.flatMap((word) => word.split(by).filter(Boolean)), [text])
          .flatMap(splitWord),
      bytesOf: (id: number) => Buffer.from(Array.from(texts[id], (letter) => letters.indexOf(letter))),
    };
  }

  const model = setting("model");
  if (model !== "llama" && model !== "gpt2")
    throw new InputError(
      `expected the tokenizer "llama" (SentencePiece) or "gpt2" (byte-level BPE), found "${model ?? "none"}"`,
    );
  const { addsStart, split, bytesOf } = model === "llama" ? sentencePiece() : byteLevel();
  const start = (setting("add_bos_token") ?? addsStart) ? [Number(setting("bos_token_id") ?? 1)] : [];
  const ends = [
    setting("eos_token_id"),
    setting("eot_token_id"),
    ...END_OF_TURN.map((text) => ids.get(text)),
  ];

  // Markers such as <|im_start|> are found in the text first, the longest of them first.
  const markers = texts.filter(
    (text, id) => text !== "" && [UNKNOWN, CONTROL, USER_DEFINED].includes(kinds[id]),
  );
  const escaped = markers.sort((a, b) => b.length - a.length).map((text) => text.replace(/[^\w]/g, "\\$&"));
  const byMarkers = new RegExp(`(${escaped.join("|") || "[]"})`);

  return {
    /** A byte that the vocabulary lacks is left out. */
    encode(text: string): number[] {
      const pieces = text
        .split(byMarkers)
        .flatMap((part, i) => (i % 2 === 1 ? part : part === "" ? [] : split(part)));
      return [...start, ...pieces.flatMap((piece) => ids.get(piece) ?? [])];
    },

    /** A character may be spread over several tokens. */
    bytesOf(id: number): Uint8Array {
      if (texts[id] === undefined || kinds[id] === CONTROL || kinds[id] === UNKNOWN) return new Uint8Array();
      return kinds[id] === USER_DEFINED ? Buffer.from(texts[id]) : bytesOf(id);
    },

    isEnd: (id: number) => ends.includes(id),
  };
}
