#include "campaign/guided/Feeder.h"

#include "generator/mutate/Admission.h"
#include "ir/features/Detect.h"
#include "process/Message.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <iostream>
#include <unistd.h>

namespace lanesmith::guided {

/// Together they cost about half of what judging one does.
static constexpr unsigned LoweredPerRequest = 3;

llvm::Expected<std::unique_ptr<Feeder>> Feeder::start() {
  auto Packed = llvm::MemoryBuffer::getOpenFile(BriefDescriptor, "brief", /*FileSize=*/-1);
  if (!Packed)
    return llvm::createStringError("cannot read the campaign's brief: " +
                                   Packed.getError().message());
  return std::make_unique<Feeder>(unpackMessage<Brief>((*Packed)->getBuffer()));
}

static void say(llvm::StringRef Text) { (llvm::outs() << Text << '\0').flush(); }

/// If this fails, a death only goes unexplained.
static void recordSuspect(llvm::StringRef Text) {
  if (ftruncate(SuspectDescriptor, 0) == 0)
    std::ignore = pwrite(SuspectDescriptor, Text.data(), Text.size(), 0);
}

bool Feeder::run(llvm::StringRef Text) {
  const bool IsNew = Programs.made(Text);
  if (!IsNew)
    say("");
  if (llvm::is_contained(Fatal, llvm::xxh3_64bits(Text)))
    return false;
  std::optional<lane::ProgramOp> Program = llvm::expectedToOptional(Programs.programOf(Text));
  if (!Program || !(IsNew || fitToOptions(*Program, Programs.Wanted)))
    return false;
  FeatureSet Features = featuresOf(*Program);
  recordSuspect(Text);
  Trace Result = trace(*Program);
  recordSuspect("");
  // The campaign has begun with the corpus, or another guide has had this one.
  if (!IsNew) {
    Candidates.count(Result);
    return true;
  }
  Candidates.add({Text.str(), Features, std::move(Result)});
  ++*Lowered;
  return true;
}

void Feeder::beforeMutation() {
  std::vector<FeatureSet> &Avoided = Programs.Wanted.Avoided;
  if (Lowered && *Lowered < LoweredPerRequest)
    return;
  if (Lowered)
    say(Candidates.take(Avoided));
  std::string Request;
  if (!std::getline(std::cin, Request))
    _exit(0);
  Lowered = 0;
  Avoided.clear();
  if (++Requests % (100 / VisitPercentage) == 0)
    return;
  for (llvm::StringRef Names : llvm::split(Request, ' '))
    if (!Names.empty())
      Avoided.push_back(FeatureSet::parseKnown(Names));
}

} // namespace lanesmith::guided
