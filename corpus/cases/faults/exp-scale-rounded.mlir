// Fails with --inject exp-scale-rounded.
// expect: reference pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 inexact {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<f32>
    %1 = math.exp %0 : tensor<f32>
    lane.store %1 : tensor<f32>
    return
  }
}
