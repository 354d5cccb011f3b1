// Fails with --inject fp8-halves-swapped.
// expect: reference pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.to_fp8 e4m3 %0 : tensor<f32> to tensor<i8>
    lane.store %1 : tensor<i8>
    return
  }
}
