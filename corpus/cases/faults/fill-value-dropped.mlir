// Fails with --inject fill-value-dropped.
// expect: reference pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<i1>
    %1 = lane.load range(1, 99) seed 3 : tensor<i32>
    %2 = lane.load_at bits seed 524 length 1 at %1 if %0 else %1 : tensor<i32> at tensor<i32>
    lane.store %2 : tensor<i32>
    return
  }
}
