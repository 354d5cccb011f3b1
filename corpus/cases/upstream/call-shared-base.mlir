// The shape of Triton #11267: a callee that is given its caller's shared base, with
// no offset, overwrites the buffer that lives across the call.
// expect: triton <3.8 wrong-result
// expect: triton <3.9 race
// expect: triton pass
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
  func.func @caller() {
    %live = lane.alloc : !lane.buffer<64xi64>
    %x = lane.load bits seed 2 : tensor<64xi64, #a>
    lane.write %x to %live : tensor<64xi64, #a> to !lane.buffer<64xi64>
    call @callee() : () -> ()
    %kept = lane.read %live : !lane.buffer<64xi64> to tensor<64xi64, #a>
    lane.store %kept : tensor<64xi64, #a>
    return
  }
}
