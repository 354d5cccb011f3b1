#include "device/simulator/report/Work.h"

#include "device/simulator/state/Queues.h"

using namespace llvm;

namespace lanesmith::sim {

using memory_model::Proxy;

static StringRef plainAccessName(const MemoryEffect &Effect) {
  if (Effect.Reads && Effect.Writes)
    return "atomic";
  if (Effect.Strong)
    return Effect.Writes ? "strong store" : "strong load";
  if (Effect.Volatile)
    return Effect.Writes ? "volatile store" : "volatile load";
  if (Effect.NonCoherent)
    return "non-coherent load";
  return Effect.Writes ? "store" : "load";
}

StringRef accessName(const Instruction &I) {
  switch (I.Does) {
  case Work::None:
    return plainAccessName(I.Memory);
  case Work::Copy:
    return "cp.async";
  case Work::BulkLoad:
    return "bulk load";
  case Work::BulkStore:
    return "bulk store";
  case Work::RemoteStore:
    return "st.async";
  case Work::MapUpdate:
    return "update of a tensor map";
  case Work::MbarrierSetup:
    return "mbarrier.init or inval";
  case Work::MbarrierUse:
    return "use of an mbarrier";
  case Work::Product:
    return "wgmma";
  case Work::TensorSetup:
    return "tcgen05.alloc or dealloc";
  case Work::TensorLoad:
    return "tcgen05.ld";
  case Work::TensorStore:
    return "tcgen05.st";
  case Work::TensorCopy:
    return "tcgen05.cp";
  case Work::TensorProduct:
    return "tcgen05.mma";
  }
  llvm_unreachable("no such work");
}

bool writes(const Instruction &I, const Region &R, const memory_model::Access &A) {
  switch (I.Does) {
  case Work::None:
    return I.Memory.Writes;
  case Work::Copy:
    return R.Owner != nullptr;
  case Work::BulkLoad:
    return R.Owner && A.proxy() == Proxy::Async;
  case Work::BulkStore:
    return !R.Owner && A.proxy() == Proxy::Async;
  case Work::TensorCopy:
  case Work::TensorProduct:
    return R.IsTensorMemory;
  case Work::MbarrierUse:
  case Work::Product:
  case Work::TensorLoad:
    return false;
  default:
    return true;
  }
}

StringRef explainMissingOrder(memory_model::Conflict Why, const memory_model::Access &Earlier,
                              const memory_model::Access &Later, const Instruction &Second) {
  if (Why == memory_model::Conflict::Unfenced)
    return Later.proxy() == Proxy::Descriptor
               ? "a fence.proxy.tensormap that acquires is missing between the two\n"
               : "the second goes through the async proxy, and a fence.proxy.async is missing "
                 "between the two\n";
  switch (Earlier.queue()) {
  case memory_model::NoQueue:
  case queue::Allocations:
    return Second.Does == Work::None
               ? ""
               : "a barrier, or a wait at an mbarrier, is missing between the two\n";
  case queue::Copies:
    return "the first is in flight: a cp.async.wait_group that covers it is missing, or a barrier "
           "after that\n";
  case queue::BulkReads:
    return "the first is in flight: a cp.async.bulk.wait_group that covers it is missing, or a "
           "barrier after that\n";
  case queue::BulkWrites:
    return "the first is in flight: a cp.async.bulk.wait_group with no .read is missing, or a "
           "barrier after that\n";
  case queue::Products:
    return "the first is in flight: a wgmma.wait_group that covers it is missing, or a barrier "
           "after that\n";
  case queue::TensorLoads:
    return "the first is in flight: a tcgen05.wait::ld is missing, or a barrier after that\n";
  case queue::TensorStores:
    return "the first is in flight: a tcgen05.wait::st is missing, or a barrier after that\n";
  case queue::TensorPipeline:
    return "the first is in flight: a wait at the mbarrier of its tcgen05.commit is missing\n";
  default:
    return "the first is in flight: a wait for its phase of its mbarrier is missing, or that phase "
           "expects too few bytes\n";
  }
}

} // namespace lanesmith::sim
