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
    let slot = |at: usize| at * words..(at + 1) * words;
    frame[slot(to)].fill(0);
    for (position, &from) in entries.iter().enumerate() {
        let equal = |index: u8| ((u64::from(index) ^ position as u64).wrapping_sub(1) as i64 >> 63) as u64;
        let masks = std::hint::black_box(indices.map(equal));
        let [target, source] = frame.get_disjoint_mut([slot(to), slot(from)]).expect("separate slots");
        let ((targets, target_rest), (sources, source_rest)) =
            (target.as_chunks_mut::<4>(), source.as_chunks::<4>());
        for (target, source) in targets.iter_mut().zip(sources) {
            *target = std::array::from_fn(|i| target[i] | source[i] & masks[i]);
        }
        for ((target, source), mask) in target_rest.iter_mut().zip(source_rest).zip(masks) {
            *target |= source & mask;
        }
    }
}
