// An unsigned sum that is cast to int32 is taken to be positive.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_80 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load factors(2) seed 1 : tensor<i32>
    %cst = arith.constant dense<1> : tensor<i32>
    %1 = arith.addi %0, %cst : tensor<i32>
    %2 = lane.broadcast %1 axis 0 : tensor<1xi32, #l>
    %cst_0 = arith.constant dense<1> : tensor<1xi32, #l>
    %3 = arith.cmpi slt, %2, %cst_0 : tensor<1xi32, #l>
    lane.store %3 : tensor<1xi1, #l>
    return
  }
}
