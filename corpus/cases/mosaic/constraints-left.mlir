// The sum over an axis of one element goes to shared memory.
// expect: mosaic compile-error
// expect-signature: compile-error in infer_layout: AssertionError raised in find_assignments_for: A satisfiable system should not have remaining unsatisfied constraints. This is a bug.
// expect: * pass|refused
#l = #lane.layout<register = [[4, 0, 0], [8, 0, 0], [16, 0, 0], [32, 0, 0]], lane = [[0, 1, 0], [0, 2, 0], [0, 4, 0], [1, 0, 0], [2, 0, 0]]>
#l1 = #lane.layout<register = [[4, 0], [8, 0], [16, 0], [32, 0]], lane = [[0, 1], [0, 2], [0, 4], [1, 0], [2, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "warpgroup"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<64x8x1xf32, #l>
    %1 = lane.reduce addf %0 axis 2 : tensor<64x8x1xf32, #l>
    %2 = lane.alloc : !lane.buffer<64x8xf32>
    lane.write %1 to %2 : tensor<64x8xf32, #l1> to !lane.buffer<64x8xf32>
    %3 = lane.read %2 : !lane.buffer<64x8xf32> to tensor<64x8xf32, #l1>
    lane.store %3 : tensor<64x8xf32, #l1>
    return
  }
}
