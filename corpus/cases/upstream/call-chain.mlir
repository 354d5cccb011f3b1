// As in Triton #11326, over three levels: the function in the middle touches no memory, and
// must pass its callee's first write on to its caller.
// expect: * pass|refused
#a = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
#b = #lane.layout<lane = [[2], [4], [8], [16], [32]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 {
  func.func private @callee() {
    %x = lane.load bits seed 1 : tensor<64xi32, #a>
    %y = lane.convert %x : tensor<64xi32, #a> to #b
    lane.store %y : tensor<64xi32, #b>
    return
  }
  func.func private @middle() {
    call @callee() : () -> ()
    return
  }
  func.func @caller() {
    %x = lane.load bits seed 2 : tensor<64xi32, #a>
    %y = lane.convert %x : tensor<64xi32, #a> to #b
    lane.store %y : tensor<64xi32, #b>
    call @middle() : () -> ()
    return
  }
}
