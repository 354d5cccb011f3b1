// Every op that only the reference compiler makes prints as it is written here.
// RUN: sed -n '/^func.func/,$p' "%s" > "%t.wanted"
// RUN: lanesmith-opt "%s" -o "%t.short"
// RUN: sed -n '/^  func.func/,/^  }/s/^  //p' "%t.short" | diff "%t.wanted" -
// RUN: lanesmith-opt --mlir-print-op-generic "%s" | lanesmith-opt | diff "%t.short" -

#l = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
func.func @lowered(%arg0: tensor<1x4xi32, #l>, %arg1: i1) {
  %0:2 = simt.unpack %arg0 : tensor<1x4xi32, #l>
  %1 = simt.global output at 64 : !lane.buffer<4xi32, global>
  %2 = lane.alloc at 128 : !lane.buffer<4xi32>
  simt.scatter %0#0, %0#1 to %1[#l] : !lane.buffer<4xi32, global>
  simt.scatter %0#1, %0#0 to %2[#l] flip 2 idle 30 width 2 if %arg1 : !lane.buffer<4xi32>
  simt.barrier cluster
  %3:2 = simt.gather %2[#l] : !lane.buffer<4xi32>
  %4:2 = simt.gather %2[#l] flip 1 idle 2 width 2 if %arg1 : !lane.buffer<4xi32>
  %5 = simt.pack %3#0, %4#1 : tensor<1x4xi32, #l>
  simt.init %2 : !lane.buffer<4xi32>
  simt.circular_record 3 to %2 : !lane.buffer<4xi32>
  simt.finalize %2 kernel 1 : !lane.buffer<4xi32>
  return
}
