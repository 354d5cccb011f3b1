// A CTA reads a product's factor from another CTA after a barrier of its own warps alone.
// expect: triton <3.8 refused
// expect: triton <3.9 compile-crash
// expect-signature: compile-crash in triton-nvidia-gpu-plan-cta: Assertion `!tiled && "CTA tiling is already determined"' failed
// expect: triton race
// expect: * pass|refused
#l = #lane.layout<lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], block = [[0, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [1, 0]], block = [[2, 0]]>
lane.program version 2 sm_100 warps 1 ctas 2 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 4 : tensor<2x16xf32, #l>
    %1 = lane.load range(1, 99) seed 1 : tensor<2x16xf32, #l>
    %2 = lane.load range(1, 99) seed 5 : tensor<16x16xf32, #l1>
    %3 = lane.dot %1, %2 plus %0 {input_precision = 2 : i32} : tensor<2x16xf32, #l>, tensor<16x16xf32, #l1> to tensor<2x16xf32, #l>
    %4 = arith.addf %0, %3 : tensor<2x16xf32, #l>
    lane.store %4 : tensor<2x16xf32, #l>
    return
  }
}
