//! Number theory against brute force and known pseudoprimes.

use num_bigint::BigUint;
use pairwright_params::integers::*;
use pairwright_params::weierstrass::has_order;

fn big(n: usize) -> BigUint {
    n.into()
}

fn primes(range: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|&n| prime_factors(n) == [n])
}

#[test]
fn primality_agrees_with_trial_division() {
    for n in (0..60_000).chain(1_190_000..1_200_000) {
        assert_eq!(is_prime(&big(n)), prime_factors(n).len() == 1, "{n}");
    }
    for (e, prime) in [(61, true), (64, false), (67, false), (127, true), (521, true), (523, false)] {
        assert_eq!(is_prime(&((big(1) << e) - 1u8)), prime);
    }
    assert!(is_prime(&((big(1) << 128) - 159u8)));
}

#[test]
fn strong_pseudoprimes_fail() {
    for n in ["12327121", "3215031751", "3825123056546413051", "3317044064679887385961981"] {
        assert!(!is_prime(&n.parse().unwrap()), "{n}");
    }
}

#[test]
fn roots_exist_exactly_for_powers() {
    for p in primes(2..260).chain([487]) {
        for l in [2, 3, 5, 7] {
            let power = |x: &BigUint| x.modpow(&big(l), &big(p));
            let powers: Vec<_> = (0..p).map(|x| power(&big(x))).collect();
            for a in (0..p).map(big) {
                let root = nth_root_mod(&a, l, &big(p));
                assert_eq!(root.as_ref().map(power), powers.contains(&a).then_some(a), "{p} {l}");
            }
        }
    }
}

#[test]
fn cornacchia_agrees_with_search() {
    for (p, d) in primes(3..200).flat_map(|p| (1..90).map(move |d| (p, d))) {
        let exists = (0..30).any(|t| (1..30).any(|y| t * t + d * y * y == 4 * p));
        let found = cornacchia(d as u64, &big(p)).map(|(t, y)| &t * &t + &y * &y * d);
        assert_eq!(found, exists.then(|| big(4 * p)), "{p} {d}");
    }
}

#[test]
fn cyclotomic_polynomials_multiply_to_a_binomial() {
    assert_eq!(cyclotomic(12), [1, 0, -1, 0, 1]);
    for k in 1..=105usize {
        let at_three = |d| cyclotomic(d).iter().rev().fold(num_bigint::BigInt::ZERO, |sum, c| sum * 3 + c);
        let product: num_bigint::BigInt = (1..=k).filter(|d| k % d == 0).map(at_three).product();
        assert_eq!(product, (big(3).pow(k as u32) - 1u8).into());
    }
    assert_eq!(valuation(&big(7 * 7 * 5), &big(7)), 2);
}

#[test]
fn only_the_true_order_is_accepted() {
    let (p, a, b) = (big(8388637), big(8388634), big(24));
    let accepted: Vec<_> = (8389300..8389400).filter(|&n| has_order(&p, &a, &b, &big(n))).collect();
    assert_eq!(accepted, [8389337]);
}
