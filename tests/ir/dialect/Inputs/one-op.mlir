#l = #lane.layout<lane = [[1, 0], [0, 1], [0, 0], [0, 0], [0, 0]]>
#row = #lane.layout<lane = [[1], [0], [0], [0], [0]]>
!mask = tensor<2x2xi1, #l>
!bytes = tensor<2x2xi8, #l>
!words = tensor<2x2xi32, #l>
!row = tensor<2xi32, #row>
!buffer = !lane.buffer<2x4xi8>
lane.program version 2 sm_90 warps 1 ctas 1 {
  func.func private @f(%m: !mask, %a: !bytes, %o: !words, %r: !row, %b: !buffer) {
    THE_OP
    return
  }
  func.func @main() {
    return
  }
}
