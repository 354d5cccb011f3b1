// A run of negative numbers is taken to have one quotient, though division truncates.
// expect: triton wrong-result
// expect: * pass|refused
#l = #lane.layout<register = [[1], [2]], lane = [[4], [8], [16], [32], [64]]>
!t = tensor<128xi32, #l>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "language"} {
  func.func @main() {
    %i = lane.iota axis 0 : !t
    %start = arith.constant dense<-64> : !t
    %x = arith.addi %i, %start : !t
    %four = arith.constant dense<4> : !t
    %y = arith.divsi %x, %four : !t
    lane.store %y : !t
    return
  }
}
