// A zero extension to 64 bits becomes a sign extension.
// expect: tilelang wrong-result
// expect: tvm wrong-result
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<i32>
    %1 = arith.extui %0 : tensor<i32> to tensor<i64>
    lane.store %1 : tensor<i64>
    return
  }
}
