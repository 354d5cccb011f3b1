// tl.sort of one narrow element gives a wider type.
// expect: triton <3.9 pass
// expect: triton compile-error
// expect-signature: compile-error in front-end: an assertion fails: the result must have the type of the operand
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_80 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xi16, #l>
    %1 = lane.sort %0 axis 0 : tensor<1xi16, #l>
    lane.store %1 : tensor<1xi16, #l>
    return
  }
}
