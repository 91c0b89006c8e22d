// float32 in WGSL, as IEEE 754 has it. Drivers assume that there is no NaN, and rearrange sums as if they were exact.
// So floats are held as their bits, NaN is found there, and each result passes through `opaque`.

export const singles = /* wgsl */ `
// The shader sets it from a uniform, so that no compiler knows that it is 0.
var<private> zero: u32;

fn opaque(bits: u32) -> u32 { return bits + zero; }

fn single(bits: u32) -> f32 { return bitcast<f32>(bits); }

fn rounded(x: f32) -> u32 { return opaque(bitcast<u32>(x)); }

fn isNanSingle(x: u32) -> bool { return (x & 0x7fffffffu) > 0x7f800000u; }

fn areOrdered(a: u32, b: u32) -> bool { return !(isNanSingle(a) | isNanSingle(b)); }

fn addSingle(a: u32, b: u32) -> u32 { return rounded(single(a) + single(b)); }

// x - x is no constant.
fn subtractSingle(a: u32, b: u32) -> u32 { return rounded(single(a) - single(opaque(b))); }

// A GPU multiplies by the reciprocal, which from 2^126 on would be subnormal.
fn divideSingle(a: u32, b: u32) -> u32 {
  let scale = select(0x3f800000u, 0x3e800000u, absSingle(b) >= 0x7e800000u);
  return rounded(single(multiplySingle(a, scale)) / single(multiplySingle(b, opaque(scale))));
}

fn multiplySingle(a: u32, b: u32) -> u32 { return rounded(single(a) * single(b)); }

fn mulAddSingle(a: u32, b: u32, c: u32) -> u32 { return rounded(fma(single(a), single(b), single(c))); }

fn negateSingle(x: u32) -> u32 { return x ^ 0x80000000u; }

fn absSingle(x: u32) -> u32 { return x & 0x7fffffffu; }

fn sqrtSingle(x: u32) -> u32 {
  let special = select(x, 0x7fc00000u, x > 0x80000000u);
  return select(special, rounded(sqrt(single(x))), (x > 0u) & (x < 0x7f800000u));
}

// Zeros keep their sign, and floats from 2^23 on are whole already.
fn asWhole(x: u32, whole: f32) -> u32 {
  return select(x, rounded(whole) | (x & 0x80000000u), absSingle(x) < 0x4b000000u);
}

fn floorSingle(x: u32) -> u32 { return asWhole(x, floor(single(x))); }

fn ceilSingle(x: u32) -> u32 { return asWhole(x, ceil(single(x))); }

fn truncSingle(x: u32) -> u32 { return asWhole(x, trunc(single(x))); }

fn roundSingle(x: u32) -> u32 { return asWhole(x, round(single(x))); }

fn lessSingle(a: u32, b: u32) -> bool { return (single(a) < single(b)) & areOrdered(a, b); }

fn lessEqualSingle(a: u32, b: u32) -> bool { return (single(a) <= single(b)) & areOrdered(a, b); }

fn equalSingle(a: u32, b: u32) -> bool { return (single(a) == single(b)) & areOrdered(a, b); }
`;
