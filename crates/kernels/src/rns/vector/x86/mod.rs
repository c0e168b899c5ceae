//! The vectors of x86-64. Each has a module of its own, which lets their kernels compile in parallel.

/// The body of [`Vector::accumulate`], for one kind of FMA and one class of registers.
macro_rules! accumulate {
    ($fma:literal, $class:ident, $high:ident, $low:ident, $a:ident, $b:ident) => {
        asm!(
            "vmovapd {lost}, {high}",
            concat!($fma, " {high}, {a}, {b}"),
            "vsubpd {lost}, {lost}, {high}",
            concat!($fma, " {lost}, {a}, {b}"),
            "vaddpd {low}, {low}, {lost}",
            high = inout($class) $high.0,
            low = inout($class) $low.0,
            lost = out($class) _,
            a = in($class) $a.0,
            b = in($class) $b.0,
            options(nomem, nostack, preserves_flags),
        )
    };
}

/// The methods that differ between the two widths only in their names.
macro_rules! arithmetic {
    ($features:literal, $class:ident, $splat:ident, $load:ident, $store:ident, $add:ident, $sub:ident, $mul:ident,
     $fmadd:ident, $fnmadd:ident) => {
        #[target_feature(enable = $features)]
        #[inline(never)]
        unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        #[inline(always)]
        unsafe fn splat(x: f64) -> Self {
            Self($splat(x))
        }

        #[inline(always)]
        unsafe fn load(from: *const f64) -> Self {
            Self($load(from))
        }

        #[inline(always)]
        unsafe fn store(self, to: *mut f64) {
            $store(to, self.0);
        }

        #[inline(always)]
        unsafe fn add(self, b: Self) -> Self {
            Self($add(self.0, b.0))
        }

        #[inline(always)]
        unsafe fn sub(self, b: Self) -> Self {
            Self($sub(self.0, b.0))
        }

        #[inline(always)]
        unsafe fn mul(self, b: Self) -> Self {
            Self($mul(self.0, b.0))
        }

        #[inline(always)]
        unsafe fn add_product(self, a: Self, b: Self) -> Self {
            Self($fmadd(a.0, b.0, self.0))
        }

        #[inline(always)]
        unsafe fn sub_product(self, a: Self, b: Self) -> Self {
            Self($fnmadd(a.0, b.0, self.0))
        }

        #[target_feature(enable = $features)]
        #[inline]
        unsafe fn accumulate<const MINUS: bool>(high: &mut Self, low: &mut Self, a: Self, b: Self) {
            match MINUS {
                true => accumulate!("vfnmadd231pd", $class, high, low, a, b),
                false => accumulate!("vfmadd231pd", $class, high, low, a, b),
            }
        }
    };
}

mod avx2;
mod avx512;

pub(super) use avx2::Avx2;
pub(crate) use avx512::Avx512;
