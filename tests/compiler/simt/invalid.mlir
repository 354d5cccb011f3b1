// RUN: lanesmith-opt --split-input-file --verify-diagnostics "%s"

#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi8>) {
    // expected-error @+1 {{needs a map to pairs of CTA and element, found rank 1}}
    simt.gather %b[#l] : !lane.buffer<4xi8>
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<3xi8>) {
    // expected-error @+1 {{must stay within 3 elements, but reaches 3}}
    simt.gather %b[#map] : !lane.buffer<3xi8>
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi8>) {
    // expected-error @+1 {{must stay within 4 elements, but reaches 7}}
    simt.gather %b[#map] flip 4 : !lane.buffer<4xi8>
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi8>) {
    // expected-error @+1 {{needs a width that divides 2, found 4}}
    simt.gather %b[#map] width 4 : !lane.buffer<4xi8>
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi8>) {
    // expected-error @+1 {{needs a width that divides 2, found 0}}
    simt.gather %b[#map] width 0 : !lane.buffer<4xi8>
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi8>) {
    // expected-error @+1 {{needs 2 registers of 'i8'}}
    %0 = "simt.gather"(%b) <{map = #map, operandSegmentSizes = array<i32: 1, 0, 0>}>
        : (!lane.buffer<4xi8>) -> i8
    return
  }
}

// -----
#map = #lane.layout<register = [[0, 1]], lane = [[0, 2], [0, 0], [0, 0], [0, 0], [0, 0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: i8, %b: !lane.buffer<2xi8>) {
    // expected-error @+1 {{must stay within 2 elements}}
    simt.scatter %a, %a to %b[#map] : !lane.buffer<2xi8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8>) {
    // expected-error @+1 {{needs a tensor with a layout}}
    %0 = simt.unpack %a : tensor<4xi8>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>) {
    // expected-error @+1 {{needs 1 registers of 'i8'}}
    %0 = "simt.unpack"(%a) : (tensor<4xi8, #l>) -> i16
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: i8) {
    // expected-error @+1 {{needs 1 registers of 'i8'}}
    %0 = "simt.pack"(%a, %a) : (i8, i8) -> tensor<4xi8, #l>
    return
  }
}
