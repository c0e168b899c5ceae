//! Table look-up whose memory traffic does not depend on the index.

/// Copies slot `entries[index]` to slot `to`, reading every entry. A slot has `words` words.
///
/// Word i obeys `indices[i % 4]`, so that four interleaved elements can each have their own.
pub fn select(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: [u8; 4]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: [u8; 4]) {
            scan(frame, words, to, entries, indices);
        }
        // SAFETY: the CPU has AVX2.
        return unsafe { wide(frame, words, to, entries, indices) };
    }
    scan(frame, words, to, entries, indices);
}

#[inline(always)]
fn scan(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: [u8; 4]) {
    let mut done = 0;
    while done < words {
        done += match words - done {
            16.. => gather::<16>(frame, words, done, to, entries, indices),
            12.. => gather::<12>(frame, words, done, to, entries, indices),
            4.. => gather::<4>(frame, words, done, to, entries, indices),
            _ => gather::<1>(frame, words, done, to, entries, indices),
        };
    }
}

/// Selects the N words of a slot from `start`, which gather in registers. Returns N.
#[inline(always)]
fn gather<const N: usize>(
    frame: &mut [u64],
    words: usize,
    start: usize,
    to: usize,
    entries: &[usize],
    indices: [u8; 4],
) -> usize {
    let index = |i: usize| u64::from(indices[(start + i) % 4]);
    let (indices, mut chosen) = ([index(0), index(1), index(2), index(3)], [0; N]);
    for (position, &from) in entries.iter().enumerate() {
        let equal = |i: usize| ((indices[i] ^ position as u64).wrapping_sub(1) as i64 >> 63) as u64;
        let masks = std::hint::black_box([equal(0), equal(1), equal(2), equal(3)]);
        let source = &frame[from * words + start..][..N];
        for (i, word) in chosen.iter_mut().enumerate() {
            *word |= source[i] & masks[i % 4];
        }
    }
    frame[to * words + start..][..N].copy_from_slice(&chosen);
    N
}
