#include "device/cuda/Driver.h"

#include "device/cuda/GpuInfo.h"

#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>

namespace lanesmith::cuda {

llvm::Expected<Driver> Driver::load(const std::string &Library) {
  void *Handle = dlopen(Library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!Handle)
    return llvm::make_error<NoGpu>(llvm::Twine("cannot load the NVIDIA driver: ") + dlerror());

  Driver Loaded;
  const char *Missing = nullptr;
  auto Bind = [&]<typename Pointer>(Pointer &Member, const char *Symbol) {
    Member = reinterpret_cast<Pointer>(dlsym(Handle, Symbol));
    if (!Member && !Missing)
      Missing = Symbol;
  };
#define LANESMITH_BIND(Member, Symbol, Parameters) Bind(Loaded.Member, #Symbol);
  LANESMITH_CUDA_FUNCTIONS(LANESMITH_BIND)
#undef LANESMITH_BIND
  if (Missing)
    return llvm::createStringError(Library + " has no " + Missing +
                                   "; lanesmith needs a driver for CUDA 12 or later");
  return Loaded;
}

std::string Driver::describe(Result Code) const {
  const char *Name = nullptr, *Meaning = nullptr;
  if (GetErrorName(Code, &Name) != Result::Success ||
      GetErrorString(Code, &Meaning) != Result::Success)
    return llvm::formatv("CUDA error {0}", static_cast<int>(Code));
  return llvm::formatv("{0} ({1})", Name, Meaning);
}

} // namespace lanesmith::cuda
