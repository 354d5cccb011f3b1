// One thread releases a flag before the others have stored.
// expect: triton <3.9 race
// expect: triton pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 grid [2] attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.handover %0 : tensor<2xf32, #l>
    lane.store %1 : tensor<2xf32, #l>
    return
  }
}
