// node-llama-cpp on the CPU. src/models/runner.ts says what a runner is.
import { getLlama } from "node-llama-cpp";

/** One runner with flash attention and one without, since either may be the quicker. */
export async function openRunners(modelPath, threads, contextSize) {
  const settings = { gpu: false, build: "never", skipDownload: true, logLevel: "error" };
  const llama = await getLlama({ ...settings, maxThreads: threads });
  const model = await llama.loadModel({ modelPath });
  const runners = [];
  for (const flashAttention of [true, false]) {
    const sequence = (await model.createContext({ contextSize, threads, flashAttention })).getSequence();
    runners.push(async function* (prompt) {
      await sequence.clearHistory();
      // Random weights may well choose the token that ends the text.
      yield* sequence.evaluate(prompt, { temperature: 0, yieldEogToken: true });
    });
  }
  return { runners, close: () => llama.dispose() };
}
