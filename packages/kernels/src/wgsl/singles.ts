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

// These two may be a few units in the last place out, so that on a GPU 6 / 3 can be under 2.
fn roughQuotient(a: f32, b: f32) -> f32 { return a / b; }

fn roughRoot(x: f32) -> f32 { return sqrt(x); }

fn fieldOf(x: u32) -> u32 { return (x >> 23u) & 0xffu; }

fn isNormalSingle(x: u32) -> bool { return fieldOf(x) - 1u < 254u; }

fn digitsOf(x: u32) -> u32 { return (x & 0x7fffffu) | 0x800000u; }

// How many steps a guess is short by, or nearly. What it leaves is small, and so is exact though its terms wrap.
fn stepsIn(rest: u32, step: u32) -> u32 { return u32(i32(floor(roughQuotient(f32(i32(rest)), f32(step))))); }

// The digits of the nearest float to a / b, where that is from 1 up to 2. There are no ties.
fn quotientDigits(a: u32, b: u32) -> u32 {
  let guess = u32(roughQuotient(f32(a), f32(b)) * 0x1p23);
  let below = guess + stepsIn((a << 23u) - guess * b, b);
  return below + u32(2 * i32((a << 23u) - below * b) > i32(b));
}

// A GPU multiplies by the reciprocal, which from 2^126 on would be subnormal.
fn divideRoughly(a: u32, b: u32) -> u32 {
  let scale = select(0x3f800000u, 0x3e800000u, absSingle(b) >= 0x7e800000u);
  return rounded(roughQuotient(single(multiplySingle(a, scale)), single(multiplySingle(b, opaque(scale)))));
}

fn divideSingle(a: u32, b: u32) -> u32 {
  let isUnderOne = u32(digitsOf(a) < digitsOf(b));
  // One less than the result's, since the leading digit counts toward it.
  let field = i32(fieldOf(a) - fieldOf(b) - isUnderOne) + 126;
  let size = (u32(min(field, 254)) << 23u) + quotientDigits(digitsOf(a) << isUnderOne, digitsOf(b));
  let quotient = min(size, 0x7f800000u) | ((a ^ b) & 0x80000000u);
  return select(divideRoughly(a, b), quotient, isNormalSingle(a) & isNormalSingle(b) & (field >= 0));
}

fn multiplySingle(a: u32, b: u32) -> u32 { return rounded(single(a) * single(b)); }

fn mulAddSingle(a: u32, b: u32, c: u32) -> u32 { return rounded(fma(single(a), single(b), single(c))); }

fn negateSingle(x: u32) -> u32 { return x ^ 0x80000000u; }

fn absSingle(x: u32) -> u32 { return x & 0x7fffffffu; }

// The digits of the nearest float to the root of x, which is from 1 up to 4.
fn rootDigits(x: u32) -> u32 {
  let guess = u32(roughRoot(f32(x) * 0x1p23));
  let below = guess + stepsIn((x << 23u) - guess * guess, 2u * guess);
  return below + u32(i32((x << 23u) - below * below) > i32(below));
}

fn sqrtSingle(x: u32) -> u32 {
  let root = (((fieldOf(x) + 125u) / 2u) << 23u) + rootDigits(digitsOf(x) << (~fieldOf(x) & 1u));
  let special = select(x, 0x7fc00000u, x > 0x80000000u);
  let positive = select(rounded(roughRoot(single(x))), root, isNormalSingle(x));
  return select(special, positive, (x > 0u) & (x < 0x7f800000u));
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
