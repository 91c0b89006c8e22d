// The models of the table `gpu`, for either peer. `ops` has that peer's best way to take each step, and the weights are
// nested by the parts of their dotted names.

/** The networks of src/training/models.ts, each as a function from its weights and a batch to the logits. */
export function networksOf(ops) {
  const { add, linear, relu } = ops;

  function convNorm({ 0: { weight }, 1: norm }, x, stride = 1, isDepthwise = false) {
    return ops.batchNorm(ops.conv(x, weight, stride, isDepthwise), norm);
  }

  /** @param widthOf How many channels a block gives. It halves the image if that is more than it takes. */
  const stages = (block, widthOf) => (weights, images) => {
    const [stem, ...blocks] = Object.values(weights);
    const head = blocks.pop();
    let x = relu(convNorm(stem, images));
    for (const own of blocks) x = block(own, x, widthOf(own) > x.shape[ops.channelAxis] ? 2 : 1);
    return linear(ops.globalMean(x), head);
  };
  const channelsOf = (normed) => normed[1].weight.shape[0];

  return {
    perceptron: (weights, x) => linear(ops.linearRelu(ops.linearRelu(x, weights[0]), weights[2]), weights[4]),

    pooled(weights, images) {
      const features = ops.convReluPool(ops.convReluPool(images, weights[0]), weights[3]);
      return linear(ops.linearRelu(ops.flatten(features), weights[7]), weights[9]);
    },

    residual: stages(
      ({ body, shortcut }, x, stride) =>
        relu(
          add(
            convNorm(body[2], relu(convNorm(body[0], x, stride))),
            shortcut ? convNorm(shortcut, x, stride) : x,
          ),
        ),
      ({ body }) => channelsOf(body[0]),
    ),

    separable: stages(
      (own, x, stride) => relu(convNorm(own[2], relu(convNorm(own[0], x, stride, true)))),
      (own) => channelsOf(own[2]),
    ),

    transformer({ tokens, positions, body }, batch, heads) {
      const blocks = Object.values(body);
      const [lastNorm, head] = blocks.splice(-2);
      let x = ops.reshape(add(ops.embedding(tokens.weight, batch), positions), [batch.size, -1]);
      for (const { norm, attention, mlp } of blocks) {
        const projection = { weight: attention.in_proj_weight, bias: attention.in_proj_bias };
        const packed = ops.reshape(linear(ops.layerNorm(x, norm), projection), [
          ...batch.shape,
          3,
          heads,
          -1,
        ]);
        x = add(x, linear(ops.reshape(ops.causalAttention(packed), x.shape), attention.out_proj));
        x = add(x, linear(ops.gelu(linear(ops.layerNorm(x, mlp[0]), mlp[1])), mlp[3]));
      }
      return linear(ops.layerNorm(x, lastNorm), head);
    },
  };
}

/** What a rotary embedding multiplies each pair of a head by, and then that pair reversed. */
export function rotationAt(position, headWidth) {
  const angles = Float32Array.from(
    { length: headWidth },
    (_, i) => position * 10_000 ** (-(i - (i % 2)) / headWidth),
  );
  return [angles.map(Math.cos), angles.map((angle, i) => (i % 2 ? 1 : -1) * Math.sin(angle))];
}

/**
 * The logits of the examples' Llama for one token.
 *
 * @param attend Takes a layer's number, and the token's query, key and value as `[heads, 1, head width]`.
 */
export function llama(ops, { token_embd, blk, output_norm, output }, token, [cosines, sines], attend) {
  const { add, linear, multiply, reshape, rmsNorm } = ops;
  const byHead = (y) => reshape(y, [-1, 1, cosines.size]);
  function rotated(y) {
    const swapped = byHead(ops.flipLast(reshape(y, [-1, 2])));
    return add(multiply(byHead(y), cosines), multiply(swapped, sines));
  }
  let x = ops.embedding(token_embd.weight, token);
  for (const [i, own] of Object.values(blk).entries()) {
    const normed = rmsNorm(x, own.attn_norm);
    const [q, k, v] = [own.attn_q, own.attn_k, own.attn_v].map((layer) => linear(normed, layer));
    x = add(x, linear(reshape(attend(i, rotated(q), rotated(k), byHead(v)), x.shape), own.attn_output));
    const fed = rmsNorm(x, own.ffn_norm);
    x = add(x, linear(multiply(ops.silu(linear(fed, own.ffn_gate)), linear(fed, own.ffn_up)), own.ffn_down));
  }
  return linear(rmsNorm(x, output_norm), output);
}
