// Fails with --inject atomic-by-every-copy.
// expect: reference pass
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.load range(1, 99) seed 3 : tensor<i32>
    lane.atomic addf relaxed %0 to range(-8, 8) seed 533 length 88 at %1 : tensor<f32> at tensor<i32>
    return
  }
}
