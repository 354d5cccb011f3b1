// The identity of a bitwise and of booleans is out of range.
// expect: tilelang compile-error
// expect-signature: compile-error in tl.LowerTileOp: ValueError raised in IntImm: Check failed: (value == N || value == N)
// expect: * pass|refused
#l = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 attributes {route = "layouts"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xi1, #l>
    %1 = lane.reduce andi %0 axis 0 : tensor<2xi1, #l>
    lane.store %1 : tensor<i1>
    return
  }
}
