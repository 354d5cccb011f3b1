// A reduction that reads no buffer, and is too large to be folded.
// expect: tvm compile-error
// expect-signature: compile-error in ApplyDefaultSchedule: AssertionError raised in detect_dominant_read:
// expect: * pass|refused
#l = #lane.layout<register = [[0, 0, 32], [0, 0, 64], [0, 0, 128], [0, 1, 0], [0, 2, 0], [1, 0, 0]], lane = [[0, 0, 1], [0, 0, 2], [0, 0, 4], [0, 0, 8], [0, 0, 16]]>
#l1 = #lane.layout<register = [[0, 32], [0, 64], [0, 128], [1, 0], [2, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]]>
lane.program version 1 sm_100 warps 1 ctas 1 attributes {route = "relax"} {
  func.func @main() {
    %0 = lane.iota axis 2 : tensor<2x4x256xi32, #l>
    %1 = lane.reduce addi %0 axis 0 : tensor<2x4x256xi32, #l>
    lane.store %1 : tensor<4x256xi32, #l1>
    return
  }
}
