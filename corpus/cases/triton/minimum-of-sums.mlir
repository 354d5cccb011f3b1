// A loop keeps the least of its rows' sums, and Triton starts that minimum from the sum's zero.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16], [0, 32]], lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %cst = arith.constant dense<1.000000e+00> : tensor<1xf32, #l>
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %0 = scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32 iter_args(%arg1 = %cst) -> (tensor<1xf32, #l>)  : i32 {
      %1 = lane.load range(1, 99) seed 3 : tensor<1x64xf32, #l1>
      %2 = lane.reduce addf %1 axis 1 : tensor<1x64xf32, #l1>
      %3 = arith.minimumf %2, %arg1 : tensor<1xf32, #l>
      scf.yield %3 : tensor<1xf32, #l>
    }
    lane.store %0 : tensor<1xf32, #l>
    return
  }
}
