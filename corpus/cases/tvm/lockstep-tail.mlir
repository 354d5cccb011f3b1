// An i16 has no shuffle, so lanes meet in volatile shared memory, with no barrier.
// expect: tvm race
// expect-signature: race between lanes at a volatile access
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xi16, #l>
    %1 = lane.reduce addi %0 axis 0 : tensor<4xi16, #l>
    lane.store %1 : tensor<i16>
    return
  }
}
