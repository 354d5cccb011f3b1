#include "device/cuda/Ptxas.h"

#include "process/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace lanesmith {

// With these for its files, ptxas needs no disk and can leave nothing behind.
static constexpr llvm::StringRef InputPath = "/proc/self/fd/0", OutputPath = "/proc/self/fd/1";

static std::string environment(llvm::StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

static std::vector<std::string> candidates() {
  std::vector<std::string> Paths;
  if (llvm::ErrorOr<std::string> InPath = llvm::sys::findProgramByName("ptxas"))
    Paths.push_back(*InPath);
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (std::string Toolkit = environment(Variable); !Toolkit.empty())
      Paths.push_back(Toolkit + "/bin/ptxas");
  Paths.emplace_back("/usr/local/cuda/bin/ptxas");
  std::string Executable = llvm::sys::fs::getMainExecutable("", nullptr);
  llvm::StringRef Prefix = llvm::sys::path::parent_path(llvm::sys::path::parent_path(Executable));
  Paths.push_back((Prefix + "/libexec/lanesmith/ptxas").str());
  return Paths;
}

llvm::Expected<Ptxas> Ptxas::find() {
  llvm::Expected<std::vector<Ptxas>> Found = findAll();
  if (!Found)
    return Found.takeError();
  return std::move(Found->front());
}

llvm::Expected<std::vector<Ptxas>> Ptxas::findAll() {
  if (std::string Chosen = environment("LANESMITH_PTXAS"); !Chosen.empty()) {
    if (!llvm::sys::fs::can_execute(Chosen))
      return llvm::createStringError("LANESMITH_PTXAS is '" + Chosen +
                                     "', which is not an executable file");
    return std::vector{Ptxas(llvm::sys::path::has_parent_path(Chosen) ? Chosen : "./" + Chosen)};
  }
  std::vector<Ptxas> Found;
  for (const std::string &Candidate : candidates())
    if (llvm::sys::fs::can_execute(Candidate) && llvm::none_of(Found, [&](const Ptxas &Earlier) {
          return llvm::sys::fs::equivalent(Earlier.Path, Candidate);
        }))
      Found.emplace_back(Candidate);
  if (!Found.empty())
    return Found;
  return llvm::createStringError("no ptxas in PATH, $CUDA_HOME or /usr/local/cuda; install the "
                                 "CUDA Toolkit, set LANESMITH_PTXAS, or let scripts/run fetch one");
}

static llvm::Error brokenDown(llvm::StringRef Path, const llvm::Twine &How, llvm::StringRef Log) {
  Log = Log.trim();
  return llvm::createStringError(Path + " " + How + (Log.empty() ? "" : ": ") + Log);
}

llvm::Expected<std::string> Ptxas::version() const {
  llvm::Expected<ToolResult> Run = runTool({Path, "--version"}, "", {Time});
  if (!Run)
    return Run.takeError();
  if (!Run->succeeded())
    return brokenDown(Path, "--version ended with " + Run->Cause, Run->Log);
  llvm::StringRef Version = llvm::StringRef(Run->Output).split(", V").second.split('\n').first;
  if (Version.empty())
    return brokenDown(Path, "--version names no CUDA release", Run->Output);
  return Version.str();
}

llvm::Expected<Assembly> Ptxas::assemble(llvm::StringRef Ptx, unsigned OptLevel) const {
  return assembleFor(PtxTarget::ofModule(Ptx), Ptx, OptLevel);
}

llvm::Expected<Assembly> Ptxas::validate(llvm::StringRef Ptx) const {
  // It checks all functions, and makes code only for the entry that it is given.
  Ptxas OneEntry = *this;
  OneEntry.Options.emplace_back("--entry=lanesmith_empty");
  auto Checked = OneEntry.assemble((Ptx + "\n.visible .entry lanesmith_empty() { ret; }\n").str());
  if (Checked)
    Checked->Cubin.clear();
  return Checked;
}

static bool isDiagnostic(llvm::StringRef Line) {
  // It signs with its file's name, and Triton has one called ptxas-blackwell.
  llvm::StringRef Name = Line.split(' ').first;
  return Name.starts_with("ptxas") && !Name.ends_with(":") &&
         (Line.contains(" error ") || Line.contains(" fatal "));
}

static bool mentionsAny(llvm::StringRef Log, std::initializer_list<llvm::StringRef> Phrases) {
  return llvm::any_of(Phrases, [&](llvm::StringRef Phrase) { return Log.contains(Phrase); });
}

llvm::Expected<Assembly> Ptxas::assembleFor(std::optional<PtxTarget> Target, llvm::StringRef Ptx,
                                            unsigned OptLevel) const {
  std::vector<std::string> Command = {Path, "-O" + std::to_string(OptLevel), InputPath.str(), "-o",
                                      OutputPath.str()};
  llvm::append_range(Command, Options);
  if (Target)
    Command.push_back("--gpu-name=" + Target->name());
  llvm::Expected<ToolResult> Run = runTool(Command, Ptx, {Time});
  if (!Run)
    return Run.takeError();

  std::string Log = llvm::join(llvm::split(Run->Log, InputPath), "kernel.ptx");
  if (Run->succeeded()) {
    // ptxas does not notice when it fails to write.
    if (!Run->Output.starts_with("\177ELF"))
      return brokenDown(Path, "wrote no cubin", Log);
    return Assembly{true, Bytes(Run->Output.begin(), Run->Output.end()), Log};
  }

  // It exits with 255 for any fatal message, so only the words tell its troubles from the module's.
  if (!Run->ExitStatus || llvm::none_of(llvm::split(Log, '\n'), isDiagnostic) ||
      mentionsAny(Log, {"Memory allocation failure", "could not be opened"}))
    return brokenDown(Path, "ended with " + Run->Cause, Log);
  return Assembly{.Log = Log,
                  .NeedsNewerPtxas = mentionsAny(
                      Log, {"Unsupported .version", "is not defined for option 'gpu-name'"})};
}

Problem Assembly::rejection() const {
  std::string Detail = llvm::StringRef(Log).trim().str() + "\n";
  if (NeedsNewerPtxas)
    return {Verdict::Unsupported,
            "this ptxas is older than the PTX; set LANESMITH_PTXAS to another", Detail};
  if (llvm::StringRef(Log).contains("Try to compile with register target"))
    return {Verdict::Unsupported, "an instruction needs more registers than the kernel may have",
            Detail};
  std::string Summary = "ptxas rejects the PTX";
  for (llvm::StringRef Line : llvm::split(Log, '\n'))
    if (isDiagnostic(Line))
      return {Verdict::CompileError, Summary + ": " + Line.split(" : ").second.trim().str(),
              Detail};
  return {Verdict::CompileError, Summary, Detail};
}

} // namespace lanesmith
