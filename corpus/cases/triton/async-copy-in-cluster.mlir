// The pipeliner copies asynchronously to a buffer that the CTAs share out.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: Assertion `!tiled && "CTA tiling is already determined"' failed
// expect: triton compile-error
// expect-signature: compile-error in convert-triton-gpu-to-llvm: cp.async does not support non-trivial block dimension
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], block = [[0, 0]]>
#l1 = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], block = [[0, 0]]>
#l2 = #lane.layout<lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]], block = [[0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c1_i32 = arith.constant 1 : i32
    scf.for %arg0 = %c0_i32 to %c2_i32 step %c1_i32  : i32 {
      %0 = lane.load range(1, 99) seed 3 : tensor<1x1xf32, #l>
      %1 = lane.load range(1, 99) seed 4 : tensor<1x32xf32, #l1>
      %2 = lane.load range(1, 99) seed 1 : tensor<32x1xf32, #l2>
      %3 = lane.dot %1, %2 plus %0 {input_precision = 2 : i32} : tensor<1x32xf32, #l1>, tensor<32x1xf32, #l2> to tensor<1x1xf32, #l>
      lane.store %3 : tensor<1x1xf32, #l>
    }
    return
  }
}
