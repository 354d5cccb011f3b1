// A conversion by shuffles swaps the two lowest register bits of packed bytes twice.
// expect: triton <3.8 wrong-result
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2], [4]], lane = [[0], [0], [0], [0], [0]]>
#l1 = #lane.layout<register = [[2], [1]], lane = [[4], [0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<8xi8, #l>
    %1 = lane.convert %0 : tensor<8xi8, #l> to #l1
    lane.store %1 : tensor<8xi8, #l1>
    return
  }
}
