// Gluon splits a tensor whose threads hold each element in two registers.
// expect: triton <3.9 compile-error
// expect-signature: compile-error in front-end: 'tt.split' op inferred type(s) 'tensor<>', 'tensor<>' are incompatible with return type(s) of operation 'tensor<>', 'tensor<>'
// expect: triton pass
// expect: * pass|refused
#pairs = #lane.layout<register = [[0, 1], [0, 0]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]]>
#half = #lane.layout<register = [[0]], lane = [[1], [2], [4], [8], [16]]>
lane.program version 2 sm_90 warps 1 ctas 1 attributes {route = "gluon"} {
  func.func @main() {
    %x = lane.load range(1, 9) seed 1 : tensor<32x2xi32, #pairs>
    %a, %b = lane.split %x : tensor<32x2xi32, #pairs> to tensor<32xi32, #half>
    lane.store %a : tensor<32xi32, #half>
    return
  }
}
