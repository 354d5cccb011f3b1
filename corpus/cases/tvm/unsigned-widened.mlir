// A number of 2^31 or more is widened to 64 bits.
// expect: tvm wrong-result
// expect: * pass|refused
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.load range(-99, -1) seed 1 : tensor<i32>
    %1 = arith.extui %0 : tensor<i32> to tensor<i64>
    lane.store %1 : tensor<i64>
    return
  }
}
