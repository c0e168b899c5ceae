//! Tells valgrind's memcheck what is secret, so that it reports branches and addresses that depend
//! on it. Without the feature `valgrind`, or off x86-64, all this does nothing.

/// Marks bytes as secret, and with them all that is computed from them.
pub fn conceal(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, bytes);
}

/// Marks an answer that was computed from secrets as public.
#[inline(always)]
pub fn reveal(answer: bool) -> bool {
    let mut byte = [u8::from(answer)];
    request(MAKE_DEFINED, &mut byte);
    byte[0] != 0
}

const MAKE_UNDEFINED: u64 = 0x4d43_0001;
const MAKE_DEFINED: u64 = 0x4d43_0002;

#[cfg(not(all(feature = "valgrind", target_arch = "x86_64")))]
#[inline(always)]
fn request(_code: u64, _bytes: &mut [u8]) {}

#[cfg(all(feature = "valgrind", target_arch = "x86_64"))]
fn request(code: u64, bytes: &mut [u8]) {
    let arguments = [code, bytes.as_mut_ptr().expose_provenance() as u64, bytes.len() as u64, 0, 0, 0];
    // SAFETY: the rotations add up to two full turns, so only the flags change. Valgrind recognises
    // the sequence, reads the arguments, and answers in rdx.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") 0u64 => _, options(nostack),
        );
    }
}
