// The result of a reducer is read through a reshape, and each thread has one register for eight elements.
// expect: tilelang wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1, 0]], lane = [[0, 1], [0, 2], [0, 4], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[1], [2], [4], [0], [0]]>
#l2 = #lane.layout<lane = [[0, 1], [0, 2], [1, 0], [0, 0], [0, 0]]>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<i16>
    %1 = lane.scalar %0 : tensor<i16>
    %2 = lane.splat %1 : tensor<2x8xi16, #l>
    %3 = lane.reduce addi %2 axis 0 allreduce : tensor<2x8xi16, #l>
    %4 = lane.reshape %3 : tensor<8xi16, #l1> to tensor<2x4xi16, #l2>
    lane.store %4 : tensor<2x4xi16, #l2>
    return
  }
}
