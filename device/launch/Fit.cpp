#include "device/launch/Fit.h"

#include "device/launch/Arguments.h"
#include "device/launch/PtxOutline.h"
#include "support/InputError.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace lanesmith {

static constexpr uint64_t PointerBytes = 8;

static std::string listOfKernels(const PtxOutline &Module) {
  constexpr size_t MostShown = 50;
  if (Module.Entries.empty())
    return "it has no .entry at all";
  std::string Text = "its kernels are:";
  for (const PtxOutline::Entry &Entry : llvm::ArrayRef(Module.Entries).take_front(MostShown)) {
    Text += "\n  " + Entry.Name.str();
    if (std::string Source = llvm::demangle(Entry.Name); Source != Entry.Name)
      Text += ", which is " + Source;
  }
  if (Module.Entries.size() > MostShown)
    Text += formatv("\n  and {0} more", Module.Entries.size() - MostShown);
  return Text;
}

static std::string adviceOnMissing(llvm::ArrayRef<PtxOutline::Parameter> Missing) {
  std::string Text =
      "; there is none for " +
      llvm::join(llvm::map_range(Missing, std::mem_fn(&PtxOutline::Parameter::Name)), ", ");
  if (Missing.size() <= 2 &&
      llvm::all_of(Missing, [](const PtxOutline::Parameter &P) { return P.Bytes == PointerBytes; }))
    Text += "\nIf Triton compiled it, these are the hidden pointers to scratch memory that it "
            "appends to every kernel. Give {\"u64\": 0} for each, or a buffer if the kernel uses "
            "scratch.";
  return Text;
}

static llvm::Error checkArguments(const Kernel &K, const PtxOutline::Entry &Entry) {
  const llvm::ArrayRef Parameters = Entry.Parameters;
  if (Parameters.size() != K.Arguments.size())
    return badInput(formatv("kernel '{0}' takes {1} arguments, but the launch gives {2}{3}",
                            K.Entry, Parameters.size(), K.Arguments.size(),
                            K.Arguments.size() < Parameters.size()
                                ? adviceOnMissing(Parameters.drop_front(K.Arguments.size()))
                                : ""));
  for (auto [Index, Parameter, Given] : llvm::enumerate(Parameters, K.Arguments)) {
    const uint64_t Size =
        encodeArgument(
            Given, [](unsigned) { return 0; }, [](auto &) { return TensorMapBytes(); })
            .size();
    if (Parameter.Bytes && Size != Parameter.Bytes)
      return badInput(
          formatv("argument {0} of kernel '{1}', {2}, takes {3} bytes, but is given {4}", Index,
                  K.Entry, Parameter.Name, Parameter.Bytes, Size));
  }
  return llvm::Error::success();
}

static llvm::Error settleCluster(Kernel &K, const PtxOutline::Entry &Entry) {
  if (!Entry.RequiredCluster)
    return llvm::Error::success();
  auto Show = [](Dim3 D) { return formatv("{0}x{1}x{2}", D.X, D.Y, D.Z).str(); };
  const Dim3 Required = *Entry.RequiredCluster;
  const std::string Head =
      formatv("kernel '{0}' has a .reqnctapercluster of {1}", K.Entry, Show(Required));
  if (K.Cluster != Dim3() && K.Cluster != Required)
    return badInput(Head + ", but the launch's cluster is " + Show(K.Cluster));
  if (K.Grid.X % Required.X || K.Grid.Y % Required.Y || K.Grid.Z % Required.Z)
    return badInput(Head + ", which must divide the grid of " + Show(K.Grid) + " CTAs");
  K.Cluster = Required;
  return llvm::Error::success();
}

llvm::Error fitToPtx(Launch &L) {
  const std::optional<PtxOutline> Module = PtxOutline::of(L.Ptx);
  if (!Module)
    return llvm::Error::success();
  for (Kernel &K : L.Kernels) {
    const PtxOutline::Entry *Entry = Module->find(K.Entry);
    if (!Entry)
      return badInput(formatv("{0} has no kernel named '{1}'; {2}", L.PtxName, K.Entry,
                              listOfKernels(*Module)));
    if (llvm::Error Misfit = checkArguments(K, *Entry))
      return Misfit;
    if (llvm::Error Misfit = settleCluster(K, *Entry))
      return Misfit;
  }
  return llvm::Error::success();
}

llvm::Error checkSharedBytesAreStated(const Launch &L) {
  const PtxOutline Module = PtxOutline::of(L.Ptx).value_or(PtxOutline());
  for (const Kernel &K : L.Kernels)
    if (const PtxOutline::Entry *Entry = Module.find(K.Entry);
        Entry && !K.StatesSharedBytes && !Entry->DynamicSharedArray.empty())
      return badInput(formatv("kernel '{0}' uses the .extern .shared array {1}, but the launch has "
                              "no \"shared\"; give its size in bytes, or 0 if it is to have none",
                              K.Entry, Entry->DynamicSharedArray));
  return llvm::Error::success();
}

} // namespace lanesmith
