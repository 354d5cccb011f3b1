// Instrumented code announces its counters at start-up. Only an executable with libFuzzer, whose
// definitions replace these, has a use for them.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_cov_8bit_counters_init(char *, char *) {}
[[gnu::weak]] void __sanitizer_cov_pcs_init(const void *, const void *) {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
