"""Benchmarks: each feature beside its peer, measured in CPU time within one run."""
