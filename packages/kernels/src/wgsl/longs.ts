// 64-bit integers in WGSL, which has none: each is a pair of words, the low one first.

export const longs = /* wgsl */ `
fn addLong(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn subtractLong(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }

fn isZeroLong(x: vec2u) -> bool { return (x.x | x.y) == 0u; }

fn isNegativeLong(x: vec2u) -> bool { return x.y >= 0x80000000u; }

fn negateIf(x: vec2u, condition: bool) -> vec2u { return select(x, subtractLong(vec2u(), x), condition); }

fn magnitudeOf(x: vec2u) -> vec2u { return negateIf(x, isNegativeLong(x)); }

fn extendSign(x: u32) -> vec2u { return vec2u(x, u32(i32(x) >> 31u)); }

fn wholeProduct(a: u32, b: u32) -> vec2u {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn multiplyLong(a: vec2u, b: vec2u) -> vec2u { return wholeProduct(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x); }

fn lessLong(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }

fn lessSignedLong(a: vec2u, b: vec2u) -> bool {
  return lessLong(a ^ vec2u(0u, 0x80000000u), b ^ vec2u(0u, 0x80000000u));
}

fn shiftLeftLong(x: vec2u, count: u32) -> vec2u {
  let within = count & 31u;
  let low = x.x << within;
  return select(vec2u(low, (x.y << within) | ((x.x >> 1u) >> (31u - within))), vec2u(0u, low), count >= 32u);
}

fn shiftRightLong(x: vec2u, count: u32) -> vec2u {
  let within = count & 31u;
  let high = x.y >> within;
  return select(vec2u((x.x >> within) | ((x.y << 1u) << (31u - within)), high), vec2u(high, 0u), count >= 32u);
}

fn shiftRightSignedLong(x: vec2u, count: u32) -> vec2u {
  let signs = vec2u(u32(i32(x.y) >> 31u));
  return shiftRightLong(x ^ signs, count) ^ signs;
}

fn leadingZerosLong(x: vec2u) -> u32 { return countLeadingZeros(select(x.y, x.x, x.y == 0u)) + 32u * u32(x.y == 0u); }

fn divideLong(a: vec2u, b: vec2u) -> vec2u {
  if ((a.y | b.y) == 0u) { return vec2u(a.x / b.x, 0u); }
  var quotient = vec2u();
  var rest = a;
  for (var bit = i32(leadingZerosLong(b)) - i32(leadingZerosLong(a)); bit >= 0; bit--) {
    let part = shiftLeftLong(b, u32(bit));
    let fits = !lessLong(rest, part);
    rest = select(rest, subtractLong(rest, part), fits);
    quotient = shiftLeftLong(quotient, 1u) | vec2u(u32(fits), 0u);
  }
  return quotient;
}

fn divideSignedLong(a: vec2u, b: vec2u) -> vec2u {
  return negateIf(divideLong(magnitudeOf(a), magnitudeOf(b)), isNegativeLong(a ^ b));
}
`;
