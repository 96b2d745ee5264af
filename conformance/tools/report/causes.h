// Why the cases of a run went wrong, and what to do about it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "conformance/tools/report/run_report.h"

namespace gnomon {

// Whether the case has an error that lies in a user's scene or its golden, and not in the suite.
bool IsUsersError(const CaseResult& result);

// Null unless the diagnosis has found the case's bug.
const Bug* DiagnosedBug(const RunReport& report, const CaseResult& result);

// The diagnosis finds a bug in one case and then gives it others that fit. That is no ground to
// contradict a cause that is known.
bool IsOverruled(const RunReport& report, const CaseResult& result);

// The best supported account of the case. Cases with the same one are shown together.
std::string CauseOf(const RunReport& report, const CaseResult& result);

struct CauseGroup {
  std::string cause{};
  std::vector<const CaseResult*> cases{};  // In the report, which must outlive this.
};

// Of the cases that are chosen. The largest group comes first.
std::vector<CauseGroup> GroupByCause(const RunReport& report,
                                     const std::function<bool(const CaseResult&)>& chosen);

// Commands that only the caller can spell; each is empty if it has none.
struct Remedies {
  std::string check_goldens{};
  std::string update_baseline{};
};

// What takes the user furthest, as a line for a shell. Empty if the run passed or was interrupted.
std::string NextCommand(const RunReport& report, const Remedies& remedies = {});

}  // namespace gnomon
