// In a flattened nest, the inner loop overwrites a value that the outer loop carries.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    %1:2 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %0, %arg2 = %0) -> (tensor<2xf32, #l>, tensor<2xf32, #l>)  : i32 {
      %c0_i32_0 = arith.constant 0 : i32
      %c1_i32_1 = arith.constant 1 : i32
      %c2_i32_2 = arith.constant 2 : i32
      %2 = scf.for %arg3 = %c0_i32_0 to %c2_i32_2 step %c1_i32_1 iter_args(%arg4 = %arg2) -> (tensor<2xf32, #l>)  : i32 {
        %3 = lane.scan addf %arg1 axis 0 : tensor<2xf32, #l>
        lane.store %arg2 : tensor<2xf32, #l>
        scf.yield %3 : tensor<2xf32, #l>
      }
      scf.yield %2, %2 : tensor<2xf32, #l>, tensor<2xf32, #l>
    } {flatten}
    return
  }
}
