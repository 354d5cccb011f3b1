// Warp specialisation takes a reduction to have one result.
// expect: triton <3.7 pass
// expect: triton compile-crash
// expect-signature: compile-crash in tritongpu-automatic-warp-specialization: Assertion `reduceOp.getResults().size() == N' failed
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_100 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 2 : tensor<2xf32, #l>
      %1 = lane.load range(1, 99) seed 3 : tensor<2xi32, #l>
      %2:2 = lane.reduce argmax %0, %1 axis 0 : tensor<2xf32, #l>, tensor<2xi32, #l>
      lane.store %2#0 : tensor<f32>
    } {warp_specialize}
    return
  }
}
