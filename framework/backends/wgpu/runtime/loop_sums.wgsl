// A sum that any thread may add to. Integers add up to the same in any order, so a kernel runs twice:
// `measure` finds the largest exponent that each element gets, and `count` adds the terms as multiples
// of a unit 30 bits below that. An element has three words of `tally`: that exponent, and 64 bits.
fn exponent_of(x: f32) -> u32 { return max((bitcast<u32>(x) >> 23u) & 0xffu, 1u); }

fn measure(at: i32, x: f32) {
    if (bitcast<u32>(x) << 1u) != 0u { atomicMax(&tally[at], exponent_of(x)); }
}

fn count_words(at: i32, low: u32, high: u32) {
    let before = atomicAdd(&tally[at + 1], low);
    atomicAdd(&tally[at + 2], high + u32(before + low < before));
}

fn count(at: i32, x: f32) {
    let bits = bitcast<u32>(x);
    let largest = atomicLoad(&tally[at]);
    if largest == 255u {  // the low word then notes the signs of the infinities
        if exponent_of(x) == 255u { atomicOr(&tally[at + 1], select(1u << (bits >> 31u), 3u, (bits << 9u) != 0u)); }
        return;
    }
    let digits = (bits & 0x7fffffu) | select(0u, 0x800000u, (bits & 0x7f800000u) != 0u);
    let units = i32((((digits << 7u) >> min(largest - exponent_of(x), 31u)) + 1u) >> 1u);
    let term = select(units, -units, (bits >> 31u) != 0u);
    if units != 0 { count_words(at, bitcast<u32>(term), bitcast<u32>(term >> 31u)); }
}

fn counted(at: i32) -> f32 {
    let largest = i32(atomicLoad(&tally[at]));
    var low = atomicLoad(&tally[at + 1]);
    var high = atomicLoad(&tally[at + 2]);
    if largest == 255 {
        return bitcast<f32>(select(0x7f800000u | ((low >> 1u) << 31u), 0x7fc00000u, low == 3u) + params.zero);
    }
    let is_negative = (high >> 31u) != 0u;
    if is_negative {
        low = ~low + 1u;
        high = ~high + u32(low == 0u);
    }
    let size = ldexp((f32(high) * 4294967296.0 + f32(low)) / 536870912.0, max(largest, 1) - 127);
    return select(size, -size, is_negative);
}
