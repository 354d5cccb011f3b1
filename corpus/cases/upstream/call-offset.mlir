// The shape of Triton's pull request 9327: a large buffer lives across a call, so the callee's
// scratch and the caller's next scratch share a nonzero offset.
// expect: triton <3.8 wrong-result
// expect: triton <3.9 race
// expect: triton pass
// expect: * pass|refused
#blocked = #lane.layout<register = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]], warp = [[32, 0], [64, 0]]>
#dot = #lane.layout<register = [[0, 1], [8, 0], [0, 8], [0, 16], [64, 0]], lane = [[0, 2], [0, 4], [1, 0], [2, 0], [4, 0]], warp = [[16, 0], [32, 0]]>
#flat = #lane.layout<register = [[128], [256], [512], [1024], [2048], [4096]], lane = [[1], [2], [4], [8], [16]], warp = [[32], [64]]>
lane.program version 1 sm_90 warps 4 ctas 1 {
  func.func private @callee() -> tensor<128x32xf16, #dot> {
    %x = lane.load range(-100, 100) seed 1 : tensor<128x32xf16, #blocked>
    %y = lane.convert %x : tensor<128x32xf16, #blocked> to #dot
    return %y : tensor<128x32xf16, #dot>
  }
  func.func @caller() {
    %large = lane.alloc : !lane.buffer<8192xi64>
    %words = lane.load bits seed 2 : tensor<8192xi64, #flat>
    lane.write %words to %large : tensor<8192xi64, #flat> to !lane.buffer<8192xi64>
    %first = call @callee() : () -> tensor<128x32xf16, #dot>
    %x = lane.load range(-100, 100) seed 3 : tensor<128x32xf16, #blocked>
    %second = lane.convert %x : tensor<128x32xf16, #blocked> to #dot
    %sum = arith.addf %first, %second : tensor<128x32xf16, #dot>
    lane.store %sum : tensor<128x32xf16, #dot>
    %kept = lane.read %large : !lane.buffer<8192xi64> to tensor<8192xi64, #flat>
    lane.store %kept : tensor<8192xi64, #flat>
    return
  }
}
