// LLVM 22 takes this choice for a minimum, which gives -0 where the choice gives 0.
// expect: triton <3.8 wrong-result
// expect: tvm wrong-result
// expect: mosaic <0.11 wrong-result
// expect: mosaic <0.12.1 wrong-result|pass
// expect: * pass|refused
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
!t = tensor<4xf32, #l>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @main() {
    %x = lane.load values dense<[-0.0, 0.0, 1.0, -1.0]> : tensor<4xf32> : !t
    %zero = arith.constant dense<0.0> : !t
    %c = arith.cmpf olt, %x, %zero : !t
    %y = arith.select %c, %x, %zero : tensor<4xi1, #l>, !t
    lane.store %y : !t
    return
  }
}
