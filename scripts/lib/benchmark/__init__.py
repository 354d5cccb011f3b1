"""The ratios of docs/performance.md. `scripts/benchmark` runs this."""
