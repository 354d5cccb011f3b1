// Two buffers with elements of different sizes share memory, with no barrier between their uses.
// expect: tilelang race
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 2 : tensor<2xi16, #l>
    %1 = lane.convert %0 : tensor<2xi16, #l> to #l
    lane.store %1 : tensor<2xi16, #l>
    %2 = lane.load range(1, 99) seed 3 : tensor<1xf32, #l1>
    %3 = lane.convert %2 : tensor<1xf32, #l1> to #l1
    lane.store %3 : tensor<1xf32, #l1>
    return
  }
}
