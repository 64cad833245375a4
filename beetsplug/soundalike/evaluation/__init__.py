"""The papers' experiments, for `evaluate` and the benchmarks alike."""
