// A gather reads scratch that only another CTA has written.
// expect: triton <3.8 refused
// expect: triton uninitialized
// expect: * pass|refused
#l = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[1]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 2 sm_90 warps 1 ctas 2 attributes {route = "gluon"} {
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<2xf32, #l>
    %1 = lane.load range(1, 99) seed 2 : tensor<1xi32, #l1>
    %2 = lane.gather %0 at %1 axis 0 : tensor<2xf32, #l> at tensor<1xi32, #l1> to tensor<1xf32, #l1>
    lane.store %2 : tensor<1xf32, #l1>
    return
  }
}
