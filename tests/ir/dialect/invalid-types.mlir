// The rules of layouts, buffer types and recipes.
// RUN: lanesmith-opt --split-input-file --verify-diagnostics "%s"

// expected-error @+1 {{a basis needs 1 to 4 coordinates, found 0}}
#a = #lane.layout<lane = [[]]>

// -----
// expected-error @+1 {{a basis needs 1 to 4 coordinates, found 5}}
#a = #lane.layout<lane = [[0, 0, 0, 0, 0]]>

// -----
// expected-error @+1 {{needs 1 coordinates like those before it, found 2}}
#a = #lane.layout<lane = [[0], [0, 0]]>

// -----
// expected-error @+1 {{at most 8 register bases}}
#a = #lane.layout<register = [[0], [0], [0], [0], [0], [0], [0], [0], [0]]>

// -----
// expected-error @+1 {{at most 5 lane bases}}
#a = #lane.layout<lane = [[0], [0], [0], [0], [0], [0]]>

// -----
// expected-error @+1 {{at most 5 warp bases}}
#a = #lane.layout<warp = [[0], [0], [0], [0], [0], [0]]>

// -----
// expected-error @+1 {{at most 4 block bases}}
#a = #lane.layout<block = [[0], [0], [0], [0], [0]]>

// -----
// expected-error @+1 {{in this order, found 'lane'}}
#a = #lane.layout<warp = [[0]], lane = [[0]]>

// -----
// expected-error @+1 {{in this order, found 'block'}}
#a = #lane.layout<block = [[0]], block = [[0]]>

// -----
// expected-error @+1 {{needs 5 lane bases, found 1}}
#a = #lane.layout<lane = [[0]]>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{the layout has rank 1, but the tensor has rank 2}}
!a = tensor<4x1xi8, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{extents must be powers of two, found 6}}
!a = tensor<6xi8, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{extents must be powers of two, found ?}}
!a = tensor<?xi8, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{at most 2^20 elements, found 2^21}}
!a = tensor<2097152xi8, #l>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{a basis must lie in dimension 0 of extent 2, found 2}}
!a = tensor<2xi8, #l>

// -----
// expected-error @+1 {{of extent 2, found -1}}
!a = tensor<2xi8, #lane.layout<lane = [[1], [-1], [0], [0], [0]]>>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
// expected-error @+1 {{must hold all 8 elements, but holds 4}}
!a = tensor<8xi8, #l>

// -----
// expected-error @+1 {{a buffer cannot hold 'i4'}}
!a = !lane.buffer<4xi4>

// -----
// expected-error @+1 {{rank at most 4, found 5}}
!a = !lane.buffer<1x1x1x1x1xi8>

// -----
// expected-error @+1 {{1 to 268435456 elements, found 0}}
!a = !lane.buffer<4x0xi8>

// -----
// expected-error @+1 {{1 to 268435456 elements}}
!a = !lane.buffer<4294967296x4294967296xi8>

// -----
// expected-error @+1 {{'range' takes 2 arguments, found 1}}
%0 = lane.load range(1) seed 0 : tensor<i8>

// -----
// expected-error @+1 {{'bits' takes 0 arguments, found 1}}
%0 = lane.load bits(1) seed 0 : tensor<i8>

// -----
// expected-error @+1 {{'edges' takes 1 arguments, found 0}}
%0 = lane.load edges seed 0 : tensor<i8>

// -----
// expected-error @+1 {{a range must ascend, found 2 to 1}}
%0 = lane.load range(2, 1) seed 0 : tensor<i8>

// -----
// expected-error @+1 {{a rarity must be positive, found 0}}
%0 = lane.load nans(0) seed 0 : tensor<i8>
