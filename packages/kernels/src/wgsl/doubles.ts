// float64 in WGSL, which has none: IEEE 754's arithmetic in integers, rounded to the nearest. An addition takes about a
// hundred instructions, so it suits the few items that the library itself keeps in float64, such as a norm.

export const doubles = /* wgsl */ `
const NAN_DOUBLE = vec2u(0u, 0x7ff80000u);

const INFINITE_DOUBLE = vec2u(0u, 0x7ff00000u);

// The number digits * 2^exponent. Where bits have been dropped, the lowest one is set if any of those was.
struct Scaled { digits: vec2u, exponent: i32 }

fn signOf(x: vec2u) -> vec2u { return vec2u(0u, x.y & 0x80000000u); }

fn negateDouble(x: vec2u) -> vec2u { return vec2u(x.x, x.y ^ 0x80000000u); }

fn absDouble(x: vec2u) -> vec2u { return vec2u(x.x, x.y & 0x7fffffffu); }

fn isBoundedDouble(x: vec2u) -> bool { return (x.y & 0x7ff00000u) != 0x7ff00000u; }

fn isNanDouble(x: vec2u) -> bool { return lessLong(INFINITE_DOUBLE, absDouble(x)); }

fn isZeroDouble(x: vec2u) -> bool { return isZeroLong(absDouble(x)); }

fn unpackDouble(x: vec2u) -> Scaled {
  let field = (x.y >> 20u) & 0x7ffu;
  return Scaled(vec2u(x.x, (x.y & 0xfffffu) | (min(field, 1u) << 20u)), i32(max(field, 1u)) - 1075);
}

// The same number, with its highest bit at place top.
fn raise(x: Scaled, top: u32) -> Scaled {
  let count = leadingZerosLong(x.digits) + top - 63u;
  return Scaled(shiftLeftLong(x.digits, count), x.exponent - i32(count));
}

// The digits must be below 2^63.
fn dropBits(digits: vec2u, count: u32) -> vec2u {
  let kept = shiftRightLong(digits, min(count, 63u));
  return kept | vec2u(u32(any(shiftLeftLong(kept, min(count, 63u)) != digits)), 0u);
}

// The bits of the nearest float of some format. The digits must be below 2^63.
fn nearest(given: Scaled, fractionBits: u32, bias: i32) -> vec2u {
  let x = raise(given, 62u);
  let field = x.exponent + 62 + bias;
  let digits = dropBits(x.digits, u32(max(1 - field, 0)) + 60u - fractionBits);
  let fraction = shiftRightLong(addLong(digits, vec2u(1u + ((digits.x >> 2u) & 1u), 0u)), 2u);
  // The fraction's leading bit, and any carry out of it, count toward the exponent.
  let finite = addLong(shiftLeftLong(vec2u(u32(max(field, 1) - 1), 0u), fractionBits), fraction);
  let infinite = shiftLeftLong(vec2u(u32(2 * bias + 1), 0u), fractionBits);
  return select(select(finite, infinite, field > 2 * bias), vec2u(), isZeroLong(given.digits));
}

fn packDouble(x: Scaled) -> vec2u { return nearest(x, 52u, 1023); }

fn packSingle(x: Scaled) -> u32 { return nearest(x, 23u, 127).x; }

fn addDouble(a: vec2u, b: vec2u) -> vec2u {
  let swaps = lessLong(absDouble(a), absDouble(b));
  let large = select(a, b, swaps);
  let small = select(b, a, swaps);
  let cancels = isNegativeLong(a ^ b);
  let x = unpackDouble(large);
  let y = unpackDouble(small);
  let term = dropBits(shiftLeftLong(y.digits, 9u), u32(x.exponent - y.exponent));
  let digits = addLong(shiftLeftLong(x.digits, 9u), negateIf(term, cancels));
  let sum = packDouble(Scaled(digits, x.exponent - 9)) | signOf(select(large, a & b, isZeroLong(digits)));
  return select(select(large, NAN_DOUBLE, cancels & !isBoundedDouble(small)), sum, isBoundedDouble(large));
}

fn subtractDouble(a: vec2u, b: vec2u) -> vec2u { return addDouble(a, negateDouble(b)); }

fn multiplyDouble(a: vec2u, b: vec2u) -> vec2u {
  let x = raise(unpackDouble(a), 62u);
  let y = raise(unpackDouble(b), 62u);
  let low = wholeProduct(x.digits.x, y.digits.x);
  let crossed = addLong(wholeProduct(x.digits.x, y.digits.y), wholeProduct(x.digits.y, y.digits.x));
  let middle = addLong(crossed, vec2u(low.y, 0u));
  let high = addLong(wholeProduct(x.digits.y, y.digits.y), vec2u(middle.y, 0u));
  let product = packDouble(Scaled(high | vec2u(u32((low.x | middle.x) != 0u), 0u), x.exponent + y.exponent + 64));
  let special = select(INFINITE_DOUBLE, NAN_DOUBLE, isNanDouble(a) | isNanDouble(b) | isZeroDouble(a) | isZeroDouble(b));
  return select(special, product, isBoundedDouble(a) & isBoundedDouble(b)) | signOf(a ^ b);
}

fn mulAddDouble(a: vec2u, b: vec2u, c: vec2u) -> vec2u { return addDouble(multiplyDouble(a, b), c); }

struct Division { quotient: vec2u, rest: vec2u }

// Long division, to so many bits. Both have their highest bit at place 61, and the rest comes back doubled.
fn divideDigits(a: vec2u, b: vec2u, bits: i32) -> Division {
  var quotient = vec2u();
  var rest = a;
  for (var bit = 0; bit < bits; bit++) {
    let fits = !lessLong(rest, b);
    quotient = shiftLeftLong(quotient, 1u) | vec2u(u32(fits), 0u);
    rest = shiftLeftLong(select(rest, subtractLong(rest, b), fits), 1u);
  }
  return Division(quotient, rest);
}

fn divideDouble(a: vec2u, b: vec2u) -> vec2u {
  let x = raise(unpackDouble(a), 61u);
  let y = raise(unpackDouble(b), 61u);
  let division = divideDigits(x.digits, y.digits, 58 + i32(zero));
  let digits = division.quotient | vec2u(u32(!isZeroLong(division.rest)), 0u);
  let finite = select(vec2u(), packDouble(Scaled(digits, x.exponent - y.exponent - 57)), isBoundedDouble(b));
  let size = select(finite, INFINITE_DOUBLE, isZeroDouble(b) | !isBoundedDouble(a));
  let areAlike = (isZeroDouble(a) & isZeroDouble(b)) | !(isBoundedDouble(a) | isBoundedDouble(b));
  return select(size | signOf(a ^ b), NAN_DOUBLE, isNanDouble(a) | isNanDouble(b) | areAlike);
}

fn fmodDouble(a: vec2u, b: vec2u) -> vec2u {
  let x = raise(unpackDouble(a), 61u);
  let y = raise(unpackDouble(b), 61u);
  let rest = divideDigits(x.digits, y.digits, x.exponent - y.exponent + 1).rest;
  let finite = select(packDouble(Scaled(rest, y.exponent - 1)) | signOf(a), a, lessLong(absDouble(a), absDouble(b)));
  return select(finite, NAN_DOUBLE, !isBoundedDouble(a) | isNanDouble(b) | isZeroDouble(b));
}

// A bit of the root for each two of the digits, as by hand.
fn sqrtDouble(given: vec2u) -> vec2u {
  let x = raise(unpackDouble(given), 62u);
  let odd = x.exponent & 1;
  var pairs = shiftLeftLong(x.digits, u32(odd));
  var root = vec2u();
  var rest = vec2u();
  for (var bit = zero; bit < 56u; bit++) {
    rest = shiftLeftLong(rest, 2u) | vec2u(pairs.y >> 30u, 0u);
    pairs = shiftLeftLong(pairs, 2u);
    let trial = shiftLeftLong(root, 2u) | vec2u(1u, 0u);
    let fits = !lessLong(rest, trial);
    rest = select(rest, subtractLong(rest, trial), fits);
    root = shiftLeftLong(root, 1u) | vec2u(u32(fits), 0u);
  }
  let finite = packDouble(Scaled(root | vec2u(u32(!isZeroLong(rest)), 0u), ((x.exponent - odd) >> 1u) - 24));
  let positive = select(given, finite, isBoundedDouble(given));
  return select(select(positive, NAN_DOUBLE, isNegativeLong(given)), given, isZeroDouble(given));
}

// To a whole number: the nearest, or else the next one away from 0, or else the next toward it.
fn wholeDouble(x: vec2u, isNearest: bool, isAway: bool) -> vec2u {
  let places = 1075 - i32((x.y >> 20u) & 0x7ffu);
  let fraction = subtractLong(shiftLeftLong(vec2u(1u, 0u), u32(places)), vec2u(1u, 0u));
  let toEven = addLong(shiftRightLong(fraction, 1u), shiftRightLong(x, u32(places)) & vec2u(1u, 0u));
  let large = addLong(x, select(select(vec2u(), fraction, isAway), toEven, isNearest)) & ~fraction;
  let isOne = select(isAway & !isZeroDouble(x), lessLong(vec2u(0u, 0x3fe00000u), absDouble(x)), isNearest);
  let small = signOf(x) | vec2u(0u, 0x3ff00000u * u32(isOne));
  return select(select(large, small, places > 52), x, places <= 0);
}

fn floorDouble(x: vec2u) -> vec2u { return wholeDouble(x, false, isNegativeLong(x)); }

fn ceilDouble(x: vec2u) -> vec2u { return wholeDouble(x, false, !isNegativeLong(x)); }

fn truncDouble(x: vec2u) -> vec2u { return wholeDouble(x, false, false); }

fn roundDouble(x: vec2u) -> vec2u { return wholeDouble(x, true, false); }

fn rankOfDouble(x: vec2u) -> vec2u { return negateIf(absDouble(x), isNegativeLong(x)); }

fn lessDouble(a: vec2u, b: vec2u) -> bool {
  return lessSignedLong(rankOfDouble(a), rankOfDouble(b)) & !(isNanDouble(a) | isNanDouble(b));
}

fn equalDouble(a: vec2u, b: vec2u) -> bool { return (all(a == b) & !isNanDouble(a)) | isZeroDouble(a | b); }

fn lessEqualDouble(a: vec2u, b: vec2u) -> bool { return lessDouble(a, b) | equalDouble(a, b); }

fn doubleOfSingle(x: u32) -> vec2u {
  let field = (x >> 23u) & 0xffu;
  let digits = (x & 0x7fffffu) | (min(field, 1u) << 23u);
  let count = countLeadingZeros(digits) - 8u;
  let exponent = select(max(field, 1u) + 895u - count, 2046u, field == 0xffu);
  let size = shiftLeftLong(vec2u(digits << count, 0u), 29u) + vec2u(0u, exponent << 20u);
  return select(size, vec2u(), digits == 0u) | signOf(vec2u(x));
}

fn singleOfDouble(x: vec2u) -> u32 {
  return select(packSingle(unpackDouble(x)), 0x7fc00000u, isNanDouble(x)) | signOf(x).y;
}

fn scaledOfLong(x: vec2u) -> Scaled {
  let isFull = isNegativeLong(x);
  return Scaled(select(x, shiftRightLong(x, 1u) | (x & vec2u(1u, 0u)), isFull), i32(isFull));
}

fn doubleOfLong(x: vec2u) -> vec2u { return packDouble(scaledOfLong(x)); }

fn doubleOfSignedLong(x: vec2u) -> vec2u { return doubleOfLong(magnitudeOf(x)) | signOf(x); }

fn singleOfLong(x: vec2u) -> u32 { return packSingle(scaledOfLong(x)); }

fn singleOfSignedLong(x: vec2u) -> u32 { return singleOfLong(magnitudeOf(x)) | signOf(x).y; }

fn longOfDouble(given: vec2u) -> vec2u {
  let x = unpackDouble(given);
  let count = u32(min(abs(x.exponent), 63));
  let size = select(shiftLeftLong(x.digits, count), shiftRightLong(x.digits, count), x.exponent < 0);
  return negateIf(size, isNegativeLong(given));
}
`;
