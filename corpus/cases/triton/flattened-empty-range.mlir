// In a flattened nest, an inner loop whose end lies below its start runs once.
// expect: triton <3.9 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(-99, -1) seed 1 : tensor<i32>
      %1 = lane.scalar %0 : tensor<i32>
      %c2_i32_0 = arith.constant 2 : i32
      %c0_i32_1 = arith.constant 0 : i32
      scf.for %arg1 = %c0_i32_1 to %1 step %c2_i32_0  : i32 {
        %2 = lane.splat %arg0 : tensor<1xi32, #l>
        lane.store %2 : tensor<1xi32, #l>
      }
    } {flatten}
    return
  }
}
