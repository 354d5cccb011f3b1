// tl.flip of a tensor of one element.
// expect: triton compile-error
// expect-signature: compile-error in front-end: AttributeError raised in reshape: 'dtype' object has no attribute 'numel'
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1xf32, #l>
    %1 = lane.flip %0 axis 0 : tensor<1xf32, #l>
    lane.store %1 : tensor<1xf32, #l>
    return
  }
}
