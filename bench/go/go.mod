// The path lies under gmsm's because Go lets only such modules import its pairing, which is internal.
module github.com/emmansun/gmsm/pairwrightbench

go 1.26.8

require (
	github.com/consensys/gnark-crypto v0.22.0
	github.com/emmansun/gmsm v0.44.0
)

require (
	github.com/bits-and-blooms/bitset v1.25.0 // indirect
	golang.org/x/sys v0.48.0 // indirect
)
