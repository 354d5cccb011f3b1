// Gluon prints an error as it tries a layout for this join. Proton then refuses the callee.
#l = #lane.layout<lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]>
#l1 = #lane.layout<lane = [[0], [0], [0], [0], [0]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func private @f0() {
    return
  }
  func.func @main() {
    %0 = lane.load range(1, 99) seed 1 : tensor<1x2xf32, #l>
    %1 = lane.reduce addf %0 axis 1 : tensor<1x2xf32, #l>
    lane.record end "r3"
    %2 = lane.load range(1, 99) seed 2 : tensor<1xf32, #l1>
    %3 = lane.join %1, %2 : tensor<1xf32, #l1> to tensor<1x2xf32, #l>
    lane.store %3 : tensor<1x2xf32, #l>
    call @f0() : () -> ()
    return
  }
}
