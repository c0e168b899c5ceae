\\ Prints random elliptic curves with known answers, one JSON object a line.
\\ It uses the curve over F_{q^k} alone: no twist, no tower, no projective coordinates.

digits_of(x, k) = apply(c -> Str(c), Vecrev(x.pol, k));
frob(R, p) = apply(c -> c^p, R);

\\ A + B, and the monic function with divisor A + B - (A + B) at X.
step(E, A, B, X) =
{
  my(S = elladd(E, A, B), m);
  if (#A == 1 || #B == 1, return([S, 1]));
  if (#S == 1, return([S, X[1] - A[1]]));
  m = if (A == B, (3*A[1]^2 + 2*E.a2*A[1] + E.a4 - E.a1*A[2]) / (2*A[2] + E.a1*A[1] + E.a3), (B[2] - A[2]) / (B[1] - A[1]));
  [S, (X[2] - A[2] - m*(X[1] - A[1])) / (X[1] - S[1])];
}

miller(E, s, A, X) =
{
  my(T = [0], f = X[1]^0, g);
  foreach (binary(abs(s)), bit,
    [T, g] = step(E, T, T, X); f = f^2 * g;
    if (bit, [T, g] = step(E, T, A, X); f *= g));
  if (s < 0, 1 / (f * if (#T == 1, 1, X[1] - T[1])), f);
}

\\ A point of order r, from points that `draw` gives on a curve of order n.
of_order(E, n, r, draw) =
{
  my(R = [0]);
  while (#R == 1, R = ellmul(E, draw(), n / r^valuation(n, r)));
  while (#ellmul(E, R, r) == 2, R = ellmul(E, R, r));
  R;
}

report(a, p, n, r, dense) =
{
  my(k = znorder(Mod(p, r)), modulus = 0, w, E, P, Q, nk, e = (p^k - 1) / r);
  until (polisirreducible(modulus), modulus = Mod(1, p) * (x^k + if (dense, Polrev(vector(k, i, random(p))), random(9) * x^random(k) + random(99) - 49)));
  w = ffgen(modulus, 'w); E = ellinit(a, w);
  nk = p^k + 1 - polsym(x^2 - (p + 1 - n)*x + p, k)[k + 1];
  P = of_order(E, n, r, () -> my(R = random(ellinit(a, p))); if (#R == 1, R, lift(R) * w^0));
  Q = of_order(E, nk, r, () -> my(R = random(E)); if (#R == 1, R, ellsub(E, frob(R, p), R)));
  printf("{\"equation\": \"y^2 + %d*x*y + %d*y = x^3 + %d*x^2 + %d*x + %d\", ", a[1], a[3], a[2], a[4], a[5]);
  printf("\"p\": \"%d\", \"r\": \"%d\", \"order\": \"%d\", \"extension\": \"%s\", ", p, r, n, subst(lift(modulus), x, 'w));
  print1("\"P\": ", [digits_of(P[1], 1), digits_of(P[2], 1)], ", \"Q\": ", [digits_of(Q[1], k), digits_of(Q[2], k)]);
  print1(", \"tate\": ", digits_of(elltatepairing(E, P, Q, r)^e, k), ", \"reversed\": ", digits_of(elltatepairing(E, Q, P, r)^e, k));
  print(", \"weil\": ", digits_of(ellweilpairing(E, P, Q, r), k), ", \"ate\": ", digits_of(miller(E, p - n, Q, P)^e, k), "}");
}

\\ Tiny curves of any shape. Each third has r^2 in its order, and each third in what F_{q^k} adds.
tiny(count) =
{
  my(p, a, E, n, r, k, found = 0);
  while (found < count,
    p = randomprime([5, 400]);
    a = [vector(5, i, random(p)), [0, 0, 0, 0, random(p)], [0, 0, 0, random(p), 0]][found \ 3 % 3 + 1];
    E = ellinit(a, p); if (#E == 0, next);
    n = ellcard(E); if (n < 3, next);
    r = factor(n)[, 1]; r = r[random(#r) + 1]; if (r == 2 || r == p, next);
    k = znorder(Mod(p, r)); if (k < 2 || k > 24, next);
    if ([n, (p^k + 1 - polsym(x^2 - (p + 1 - n)*x + p, k)[k + 1]) / n, 0][found % 3 + 1] % r^2, next);
    report(a, p, n, r, random(2)); found++);
}

\\ Cocks and Pinch's method, with a discriminant -D.
cocks_pinch(k, D, bits, dense) =
{
  my(r, t, y, p = 1, j, a);
  until (denominator(p) == 1 && isprime(p),
    until (kronecker(-D, r) == 1, r = randomprime([2^(bits - 1), 2^bits], Mod(1, k)));
    t = lift(znprimroot(r)^((r - 1) / k)) + 1 + r * random(64);
    y = lift((t - 2) / sqrt(Mod(-D, r))) + r * random(64);
    p = (t^2 + D*y^2) / 4);
  j = polrootsmod(polclass(-D), p)[1];
  until (ellcard(ellinit(a, p)) == p + 1 - t,
    my(c = random(p - 1) + 1);
    a = lift(if (D == 3, [0, 0, 0, 0, c], D == 4, [0, 0, 0, c, 0], [0, 0, 0, 3*j*(1728 - j)*c^2, 2*j*(1728 - j)^2*c^3])));
  report(a, p, p + 1 - t, r, dense);
}
