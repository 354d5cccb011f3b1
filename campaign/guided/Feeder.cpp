#include "campaign/guided/Feeder.h"

#include "campaign/guided/Scout.h"
#include "campaign/guided/Tracker.h"
#include "generator/mutate/Admission.h"
#include "process/Message.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

#include <iostream>
#include <unistd.h>

namespace lanesmith::guided {

llvm::Expected<std::unique_ptr<Feeder>> Feeder::start() {
  auto Packed = llvm::MemoryBuffer::getOpenFile(BriefDescriptor, "brief", /*FileSize=*/-1);
  if (!Packed)
    return llvm::createStringError("cannot read the campaign's brief: " +
                                   Packed.getError().message());
  const auto Told = unpackMessage<Brief>((*Packed)->getBuffer());
  if (Told.FollowsTarget)
    return std::make_unique<Scout>(Told);
  return std::make_unique<Tracker>(Told);
}

static void say(llvm::StringRef Text) { (llvm::outs() << Text << '\0').flush(); }

/// If this fails, a death only goes unexplained.
void Feeder::recordSuspect(llvm::StringRef Text) {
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
  if (IsNew)
    ++*Made;
  return study(Text, *Program, IsNew);
}

std::string Feeder::beforeMutation() {
  if (!Made || *Made >= PerRequest) {
    if (Made)
      say(takeBest(Programs.Wanted.Avoided));
    awaitRequest();
  }
  if (Inbox.empty())
    return "";
  std::string Next = std::move(Inbox.front());
  Inbox.pop_front();
  return Next;
}

void Feeder::awaitRequest() {
  std::vector<FeatureSet> &Avoided = Programs.Wanted.Avoided;
  std::string Request;
  if (!std::getline(std::cin, Request))
    _exit(0);
  Made = 0;
  if (auto Judged = llvm::MemoryBuffer::getOpenFile(InboxDescriptor, "inbox", /*FileSize=*/-1))
    for (llvm::StringRef Text : llvm::split((*Judged)->getBuffer(), '\0'))
      if (!Text.empty())
        Inbox.push_back(Text.str());
  Avoided.clear();
  if (++Requests % (100 / VisitPercentage) == 0)
    return;
  for (llvm::StringRef Names : llvm::split(Request, ' '))
    if (!Names.empty())
      Avoided.push_back(FeatureSet::parseKnown(Names));
}

} // namespace lanesmith::guided
