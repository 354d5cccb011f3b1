// Only the lowest bit of each of four bytes is used.
// expect: triton <3.8 pass
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
#l1 = #lane.layout<register = [[1], [2]], lane = [[0], [0], [0], [0], [0]]>
lane.program version 1 sm_100 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<4xi8, #l>
    %1 = lane.convert %0 : tensor<4xi8, #l> to #l1
    %2 = arith.trunci %1 : tensor<4xi8, #l1> to tensor<4xi1, #l1>
    lane.store %2 : tensor<4xi1, #l1>
    return
  }
}
