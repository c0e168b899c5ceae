// Times the pairings of the Go peers. It answers each line "CURVE N" with the nanoseconds that N pairings took.
package main

import (
	"fmt"
	"time"

	bls12377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls24315 "github.com/consensys/gnark-crypto/ecc/bls24-315"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	bw6761 "github.com/consensys/gnark-crypto/ecc/bw6-761"
	"github.com/emmansun/gmsm/internal/sm9/bn256"
)

func gnark[J1, J2, P, Q, T any](generators func() (J1, J2, P, Q), pair func([]P, []Q) (T, error)) func() {
	_, _, p, q := generators()
	return func() { pair([]P{p}, []Q{q}) }
}

func main() {
	pairings := map[string]func(){
		"bn254":     gnark(bn254.Generators, bn254.Pair),
		"bls12-377": gnark(bls12377.Generators, bls12377.Pair),
		"bls24-315": gnark(bls24315.Generators, bls24315.Pair),
		"bw6-761":   gnark(bw6761.Generators, bw6761.Pair),
		"sm9":       func() { bn256.Pair(bn256.Gen1, bn256.Gen2) },
	}
	for {
		var curve string
		var times int
		if _, err := fmt.Scan(&curve, &times); err != nil {
			return
		}
		start := time.Now()
		for range times {
			pairings[curve]()
		}
		fmt.Println(time.Since(start).Nanoseconds())
	}
}
