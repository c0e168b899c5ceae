//! Table look-up whose memory traffic does not depend on the index.

/// Copies slot `entries[index]` to slot `to`, reading every entry. A slot has `words` words.
///
/// A slot may interleave several elements, each with its own index: word i obeys
/// `indices[i % indices.len()]`.
pub fn select(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: &[u8]) {
            scan::<8>(frame, words, to, entries, indices);
        }
        #[target_feature(enable = "avx2")]
        fn avx2(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: &[u8]) {
            scan::<4>(frame, words, to, entries, indices);
        }
        if indices.len() == 8 && is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has AVX-512.
            return unsafe { avx512(frame, words, to, entries, indices) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has AVX2.
            return unsafe { avx2(frame, words, to, entries, indices) };
        }
    }
    scan::<4>(frame, words, to, entries, indices);
}

/// Selects a slot in runs of words, with masks of L words.
#[inline(always)]
fn scan<const L: usize>(frame: &mut [u64], words: usize, to: usize, entries: &[usize], indices: &[u8]) {
    let mut done = 0;
    while done < words {
        // The indices of the next L words, and how many words they are sure to serve.
        let (next, reach) = match *indices {
            [index] => ([index; L], words - done),
            _ => {
                let reach = if L.is_multiple_of(indices.len()) { words } else { words.min(done + L) };
                let mut cycle = indices.iter().cycle().skip(done % indices.len());
                (std::array::from_fn(|_| *cycle.next().expect("a cycle has no end")), reach - done)
            }
        };
        done += match reach / L {
            4.. => gather::<L, 4>(frame, words, done, to, entries, next),
            3 => gather::<L, 3>(frame, words, done, to, entries, next),
            1.. => gather::<L, 1>(frame, words, done, to, entries, next),
            0 => gather::<1, 1>(frame, words, done, to, entries, [next[0]]),
        };
    }
}

/// Selects N L words of a slot in registers, and returns their number. Word `start + i` obeys `indices[i % L]`.
#[inline(always)]
fn gather<const L: usize, const N: usize>(
    frame: &mut [u64],
    words: usize,
    start: usize,
    to: usize,
    entries: &[usize],
    indices: [u8; L],
) -> usize {
    let mut chosen = [[0; L]; N];
    for (position, &from) in entries.iter().enumerate() {
        let mut masks = [0; L];
        for (mask, index) in masks.iter_mut().zip(indices) {
            *mask = ((u64::from(index) ^ position as u64).wrapping_sub(1) as i64 >> 63) as u64;
        }
        let (masks, source) = (std::hint::black_box(masks), &frame[from * words + start..][..N * L]);
        for (chosen, source) in chosen.iter_mut().zip(source.as_chunks::<L>().0) {
            *chosen = std::array::from_fn(|lane| chosen[lane] | source[lane] & masks[lane]);
        }
    }
    frame[to * words + start..][..N * L].copy_from_slice(chosen.as_flattened());
    N * L
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_lane_obeys_its_own_index() {
        const ENTRIES: [usize; 17] = [5, 3, 9, 1, 17, 2, 8, 4, 16, 6, 15, 7, 14, 10, 13, 11, 12];
        for (lanes, words) in (1..=16).flat_map(|lanes| (1..=50).map(move |words| (lanes, words))) {
            let indices: Vec<u8> = (0..lanes).map(|lane| ((7 * lane + words) % 17) as u8).collect();
            let mut frame: Vec<u64> = (0..18 * words as u64).collect();
            super::select(&mut frame, words, 0, &ENTRIES, &indices);
            let expected = (0..words).map(|i| (ENTRIES[usize::from(indices[i % lanes])] * words + i) as u64);
            assert_eq!(frame[..words], expected.collect::<Vec<_>>(), "{lanes} lanes, {words} words");
        }
    }
}
