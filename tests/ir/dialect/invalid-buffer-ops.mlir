// The rules of the ops on buffers.
// RUN: lanesmith-opt --split-input-file --verify-diagnostics "%s"

// expected-error @+1 {{cannot allocate global memory inside a kernel}}
%0 = lane.alloc : !lane.buffer<i8, global>

// -----
// expected-error @+1 {{needs a local buffer of one element}}
%0 = lane.alloc : !lane.buffer<2xi8, local>

// -----
// expected-error @+1 {{must stand in a lane.program}}
%0 = lane.slice at 0 : !lane.buffer<i8>

// -----
lane.program version 1 sm_90 warps 1 ctas 1 arena 8 {
  func.func @main() {
    // expected-error @+1 {{needs a shared buffer, found a global one}}
    %0 = lane.slice at 0 : !lane.buffer<i8, global>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 arena 8 {
  func.func @main() {
    // expected-error @+1 {{needs an offset aligned to 4 bytes, found 2}}
    %0 = lane.slice at 2 : !lane.buffer<i32>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 arena 8 {
  func.func @main() {
    // expected-error @+1 {{must lie within 8 bytes, but ends at 9}}
    %0 = lane.slice at 4 : !lane.buffer<5xi8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 arena 8 {
  func.func @main() {
    // expected-error @+1 {{must lie within 8 bytes}}
    %0 = lane.slice at -1 : !lane.buffer<i8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<i8, global>) {
    // expected-error @+1 {{needs a shared buffer, found a global one}}
    %0 = lane.view %b at 0 : !lane.buffer<i8, global> to !lane.buffer<i8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<i8>) {
    // expected-error @+1 {{needs a shared buffer, found a local one}}
    %0 = lane.view %b at 0 : !lane.buffer<i8> to !lane.buffer<i8, local>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<i8, volatile>) {
    // expected-error @+1 {{of a volatile buffer must be volatile}}
    %0 = lane.view %b at 0 : !lane.buffer<i8, volatile> to !lane.buffer<i8>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<2xi8>) {
    // expected-error @+1 {{needs elements no wider than 'i8' unless it views an allocation}}
    %0 = lane.view %b at 0 : !lane.buffer<2xi8> to !lane.buffer<i16>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<i32>) {
    // expected-error @+1 {{needs an offset aligned to 2 bytes, found 1}}
    %0 = lane.view %b at 1 : !lane.buffer<i32> to !lane.buffer<i16>
    return
  }
}

// -----
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<i32>) {
    // expected-error @+1 {{must lie within 4 bytes, but ends at 6}}
    %0 = lane.view %b at 2 : !lane.buffer<i32> to !lane.buffer<2xi16>
    return
  }
}

// -----
// expected-error @+1 {{needs a global buffer, found a shared one}}
%0 = lane.temporary "t" : !lane.buffer<i8>

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%a: tensor<4xi8, #l>, %b: !lane.buffer<8xi8>) {
    // expected-error @+1 {{needs a buffer of the shape and type of 'tensor<4xi8>'}}
    lane.write %a to %b : tensor<4xi8, #l> to !lane.buffer<8xi8>
    return
  }
}

// -----
#l = #lane.layout<lane = [[1], [2], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 1 {
  func.func @f(%b: !lane.buffer<4xi1>) {
    // expected-error @+1 {{needs a buffer of the shape and type of 'tensor<4xi8>'}}
    %0 = lane.read %b : !lane.buffer<4xi1> to tensor<4xi8, #l>
    return
  }
}
