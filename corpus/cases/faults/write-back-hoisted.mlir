// Fails with --inject write-back-hoisted.
// expect: reference pass
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    lane.record end "r4"
    return
  }
}
