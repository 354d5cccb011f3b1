// Each CTA's scratch holds one element, so a thread's two registers are no vector: they lie in
// different CTAs.
// expect: triton >=3.8 pass
// expect: * pass|refused
#blocks = #lane.layout<lane = [[0], [0], [0], [0], [0]], block = [[1]]>
#registers = #lane.layout<register = [[1]], lane = [[0], [0], [0], [0], [0]], block = [[0]]>
lane.program version 1 sm_90 warps 1 ctas 2 {
  func.func @main() {
    %x = lane.load bits seed 1 : tensor<2xi32, #blocks>
    %y = lane.load bits seed 2 : tensor<2xi32, #blocks>
    %z:2 = lane.convert %x, %y : tensor<2xi32, #blocks>, tensor<2xi32, #blocks> to #registers
    lane.store %z#0 : tensor<2xi32, #registers>
    lane.store %z#1 : tensor<2xi32, #registers>
    return
  }
}
