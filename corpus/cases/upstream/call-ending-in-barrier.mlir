// As in Triton #11326, with a callee whose last barrier leaves nothing pending on its
// scratch. The call still needs a barrier before it. A case cannot spell a barrier, so the callee
// ends with an exchange through other bytes.
// expect: * pass|refused
#a = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
#b = #lane.layout<lane = [[2], [4], [8], [16], [32]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 arena 256 {
  func.func private @callee() {
    %x = lane.load bits seed 1 : tensor<64xi32, #a>
    %y = lane.convert %x : tensor<64xi32, #a> to #b
    lane.store %y : tensor<64xi32, #b>
    %other = lane.slice at 0 : !lane.buffer<64xi32>
    lane.write %x to %other : tensor<64xi32, #a> to !lane.buffer<64xi32>
    %z = lane.read %other : !lane.buffer<64xi32> to tensor<64xi32, #b>
    lane.store %z : tensor<64xi32, #b>
    return
  }
  func.func @caller() {
    %x = lane.load bits seed 2 : tensor<64xi32, #a>
    %y = lane.convert %x : tensor<64xi32, #a> to #b
    lane.store %y : tensor<64xi32, #b>
    call @callee() : () -> ()
    return
  }
}
