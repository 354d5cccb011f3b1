// Mosaic GPU's slice_smem in successive scopes: two slices of other types and offsets share bytes,
// so barriers must go by bytes and not by values.
// expect: * pass|refused
#a = #lane.layout<lane = [[1], [2], [4], [8], [16]], warp = [[32]]>
#b = #lane.layout<lane = [[2], [4], [8], [16], [32]], warp = [[1]]>
lane.program version 1 sm_90 warps 2 ctas 1 arena 256 {
  func.func @main() {
    %first = lane.slice at 0 : !lane.buffer<64xi32>
    %x = lane.load bits seed 1 : tensor<64xi32, #a>
    lane.write %x to %first : tensor<64xi32, #a> to !lane.buffer<64xi32>
    %x_again = lane.read %first : !lane.buffer<64xi32> to tensor<64xi32, #b>
    lane.store %x_again : tensor<64xi32, #b>
    %second = lane.slice at 64 : !lane.buffer<64xf16>
    %y = lane.load bits seed 2 : tensor<64xf16, #a>
    lane.write %y to %second : tensor<64xf16, #a> to !lane.buffer<64xf16>
    %y_again = lane.read %second : !lane.buffer<64xf16> to tensor<64xf16, #b>
    lane.store %y_again : tensor<64xf16, #b>
    return
  }
}
