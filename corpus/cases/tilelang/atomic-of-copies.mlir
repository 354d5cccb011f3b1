// An atomic whose result is replicated runs once for each copy.
// expect: tilelang wrong-result
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<f32>
    %1 = lane.load range(1, 99) seed 3 : tensor<i32>
    %2 = lane.atomic addf relaxed %0 to range(-8, 8) seed 186 length 88 at %1 : tensor<f32> at tensor<i32> -> tensor<f32>
    return
  }
}
