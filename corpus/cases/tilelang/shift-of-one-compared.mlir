// 1 shifted right by a quotient is taken to be at least 1.
// expect: tilelang wrong-result
// expect: tvm wrong-result
// expect: * pass|refused
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 3 : tensor<i32>
    %cst = arith.constant dense<1> : tensor<i32>
    %1 = lane.load range(1, 99) seed 1 : tensor<i32>
    %2 = arith.divsi %0, %1 : tensor<i32>
    %3 = arith.shrui %cst, %2 : tensor<i32>
    %cst_0 = arith.constant dense<1> : tensor<i32>
    %4 = arith.cmpi slt, %3, %cst_0 : tensor<i32>
    lane.store %4 : tensor<i1>
    return
  }
}
